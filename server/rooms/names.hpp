#pragma once

// Players' and rooms' names, as people type and read them.

#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace tickline {

struct NameLimit {
    std::size_t characters = 0;  // As a reader counts them: a letter with its accents is one.
    std::size_t bytes = 0;
};

inline constexpr NameLimit room_name_limit{64, 512};

// What is wrong with a name, as a sentence. `what` is "room name" or the like.
std::optional<std::string> fault_in_name(std::string_view what, std::string_view name,
                                         NameLimit limit);

// The name to show: composed, with single spaces between its words and no mark that does nothing.
// Empty if nothing of it can be seen.
std::string tidy_name(std::string_view name);

// Equal for names that differ only in case, width, spacing or invisible marks.
std::string name_key(std::string_view name);

// `name`, or else the first of "name 2", "name 3" and so on whose key is not taken.
std::string distinct_name(const std::string& name, NameLimit limit,
                          const std::function<bool(const std::string& key)>& taken);

}  // namespace tickline
