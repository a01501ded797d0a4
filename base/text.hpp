#pragma once

// What the readers of hand-written files share: levels, input scripts and settings.

#include <cstdint>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tickline {

// A mistake that ends the reading of a file. Its text is safe to print and names no file.
class TextError : public std::runtime_error {
public:
    TextError(std::uint32_t line, std::string_view message);

    [[nodiscard]] std::uint32_t line() const { return line_; }       // 0 for the whole file.
    [[nodiscard]] std::string located(std::string_view file) const;  // "FILE:LINE: MESSAGE"

private:
    std::uint32_t line_;
};

// Stops soon after `max_bytes`, leaving the refusal to checked_text. Throws TextError.
std::string read_text_file(const std::filesystem::path& file, std::size_t max_bytes);

// The text without its byte order mark. Throws TextError unless it is UTF-8 of a size that fits.
std::string_view checked_text(std::string_view text, std::size_t max_bytes);

// Spells out control and invisible characters, so that a terminal shows them and obeys none.
std::string escaped(std::string_view text);
// The same, cut short enough to quote in a message.
std::string excerpt(std::string_view text);

bool equal_ignoring_case(std::string_view a, std::string_view b);
std::string comma_separated(std::span<const std::string_view> names);
// The name that `typed` is most likely a slip for, or nothing if none comes close.
std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> names);

}  // namespace tickline
