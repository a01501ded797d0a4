#pragma once

// Text that came from someone else.

#include <string>
#include <string_view>

namespace tickline {

// Valid UTF-8 with nothing that steers a terminal, breaks a line or reorders the text around it.
bool is_plain_text(std::string_view text);

// The same text with U+FFFD in place of whatever is not plain.
std::string printable(std::string_view text);
// The same, cut at a character and ended with an ellipsis if it is longer than `max_bytes`.
std::string printable(std::string_view text, std::size_t max_bytes);

}  // namespace tickline
