#include "base/plain_text.hpp"

#include <utf8cpp/utf8.h>

#include <algorithm>

namespace tickline {
namespace {

bool steers_display(char32_t c) {
    const bool control = c < 0x20 || (c >= 0x7F && c <= 0x9F);
    const bool separator_or_override = c >= 0x2028 && c <= 0x202E;
    const bool isolate = c >= 0x2066 && c <= 0x2069;
    return control || separator_or_override || isolate;
}

}  // namespace

bool is_plain_text(std::string_view text) {
    return printable(text) == text;
}

std::string printable(std::string_view text) {
    if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) {
        return std::string{text};
    }
    std::u32string characters = utf8::utf8to32(utf8::replace_invalid(text));
    for (char32_t& c : characters) {
        if (steers_display(c)) c = U'\uFFFD';
    }
    return utf8::utf32to8(characters);
}

std::string printable(std::string_view text, std::size_t max_bytes) {
    constexpr std::string_view ellipsis = "\u2026";
    std::string plain = printable(text.substr(0, max_bytes + 4));
    if (plain.size() <= max_bytes) return plain;
    std::size_t end = max_bytes - ellipsis.size();
    while ((plain[end] & 0xC0) == 0x80) --end;
    return plain.replace(end, std::string::npos, ellipsis);
}

}  // namespace tickline
