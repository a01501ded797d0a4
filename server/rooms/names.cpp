#include "server/rooms/names.hpp"

#include <fmt/format.h>
#include <utf8cpp/utf8.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <vector>

#include "base/plain_text.hpp"

namespace tickline {
namespace {

std::string normalised(std::string_view text, int options) {
    utf8proc_uint8_t* bytes = nullptr;
    const utf8proc_ssize_t size = utf8proc_map(
        reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &bytes,
        static_cast<utf8proc_option_t>(UTF8PROC_STABLE | UTF8PROC_COMPOSE | options));
    const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner{bytes, std::free};
    return size > 0 ? std::string(bytes, bytes + size) : std::string{};
}

const utf8proc_property_t& property_of(char32_t c) {
    return *utf8proc_get_property(static_cast<utf8proc_int32_t>(c));
}

// The tables take the empty Braille cell and the null note head for symbols.
bool is_blank(char32_t c) {
    return property_of(c).category == UTF8PROC_CATEGORY_ZS || c == U'\u2800' || c == U'\U0001D159';
}

bool is_invisible(char32_t c) {
    return property_of(c).ignorable != 0 || property_of(c).category == UTF8PROC_CATEGORY_CF;
}

// Joiners, variation selectors and tags, which emoji and some scripts need after a character.
bool shapes_its_neighbour(char32_t c) {
    return c == U'\u200C' || c == U'\u200D' || (c >= U'\uFE00' && c <= U'\uFE0F') ||
           (c >= U'\U000E0020' && c <= U'\U000E01EF');
}

bool is_accent(char32_t c) {
    const auto category = property_of(c).category;
    return category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_ME;
}

std::string without_padding(std::string_view text, bool keep_shaping) {
    std::u32string kept;
    for (const char32_t c : utf8::utf8to32(text)) {
        const bool in_word = !kept.empty() && kept.back() != U' ';
        if (is_blank(c)) {
            if (in_word) kept += U' ';
        } else if (is_invisible(c)) {
            const bool shapes = in_word && kept.back() > 0x7F && shapes_its_neighbour(c);
            if (keep_shaping && shapes) kept += c;
        } else if (in_word || !is_accent(c)) {
            kept += c;
        }
    }
    if (kept.ends_with(U' ')) kept.pop_back();
    return utf8::utf32to8(kept);
}

// The offset just past each character.
std::vector<std::size_t> character_ends(std::string_view text) {
    std::vector<std::size_t> ends;
    utf8proc_int32_t state = 0;
    utf8proc_int32_t before = 0;
    for (auto at = text.begin(); at != text.end();) {
        const auto c = static_cast<utf8proc_int32_t>(utf8::next(at, text.end()));
        if (ends.empty() || utf8proc_grapheme_break_stateful(before, c, &state)) ends.push_back(0);
        ends.back() = static_cast<std::size_t>(at - text.begin());
        before = c;
    }
    return ends;
}

}  // namespace

std::optional<std::string> fault_in_name(std::string_view what, std::string_view name,
                                         NameLimit limit) {
    if (name.size() > limit.bytes) {
        return fmt::format("The {} is {} bytes long; the limit is {}.", what, name.size(),
                           limit.bytes);
    }
    if (!is_plain_text(name)) {
        return fmt::format("The {} has to be UTF-8 without control characters.", what);
    }
    const std::size_t length = character_ends(tidy_name(name)).size();
    if (length > limit.characters) {
        return fmt::format("The {} has {} characters; the limit is {}.", what, length,
                           limit.characters);
    }
    return std::nullopt;
}

std::string tidy_name(std::string_view name) {
    return normalised(without_padding(utf8::replace_invalid(name), true), 0);
}

std::string name_key(std::string_view name) {
    const std::string folded =
        normalised(tidy_name(name), UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE);
    return without_padding(folded, false);
}

std::string distinct_name(const std::string& name, NameLimit limit,
                          const std::function<bool(const std::string& key)>& taken) {
    std::vector<std::size_t> ends = character_ends(name);
    std::string candidate = name;
    for (int number = 2; taken(name_key(candidate)); ++number) {
        const std::string suffix = fmt::format(" {}", number);
        while (!ends.empty() && (ends.size() + suffix.size() > limit.characters ||
                                 ends.back() + suffix.size() > limit.bytes)) {
            ends.pop_back();
        }
        candidate = tidy_name(name.substr(0, ends.empty() ? 0 : ends.back()) + suffix);
    }
    return candidate;
}

}  // namespace tickline
