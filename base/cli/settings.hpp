#pragma once

// Gives options their values, by the same rules whatever the source. Mistakes throw UsageError.

#include <span>
#include <string>

#include "base/cli/command.hpp"

namespace tickline {

// Its value is never printed.
bool is_secret(std::string_view option_name);
// "TICKLINE_ROOM_SIZE" for "--room-size".
std::string environment_name(std::string_view option_name);

// An option that is not a list takes the last of `words`. `source` starts any error message.
void set_option(const Option& option, std::span<const std::string> words, std::string_view source);

// Both return the options that they have set.
std::vector<const Option*> set_from_environment(std::span<const Option> options);
std::vector<const Option*> set_from_file(std::span<const Option> options, const std::string& file);

}  // namespace tickline
