#include "base/text.hpp"

#include <fmt/format.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <iterator>
#include <system_error>
#include <vector>

namespace tickline {
namespace {

char lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

bool is_invisible(std::uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code <= 0xA0) || (code >= 0x2000 && code <= 0x200F) ||
           (code >= 0x2028 && code <= 0x202F) || (code >= 0x2060 && code <= 0x2069) ||
           code == 0xFEFF;
}

// Insertions, deletions, changes and swaps of neighbours, ignoring letter case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    const std::size_t width = b.size() + 1;
    std::vector<std::size_t> cost((a.size() + 1) * width);
    const auto at = [&](std::size_t i, std::size_t j) -> auto& { return cost[(i * width) + j]; };
    const auto same = [&](std::size_t i, std::size_t j) {
        return lower_case(a[i - 1]) == lower_case(b[j - 1]);
    };
    for (std::size_t i = 0; i <= a.size(); ++i) {
        for (std::size_t j = 0; j <= b.size(); ++j) {
            if (i == 0 || j == 0) {
                at(i, j) = i + j;
                continue;
            }
            at(i, j) = std::min(
                {at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
                at(i, j) = std::min(at(i, j), at(i - 2, j - 2) + 1);
            }
        }
    }
    return cost.back();
}

bool looks_like_utf16(std::string_view text) {
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) return true;
    return text.size() >= 4 && (text[0] == 0) != (text[1] == 0) &&
           (text[0] == 0) == (text[2] == 0) && (text[1] == 0) == (text[3] == 0);
}

}  // namespace

TextError::TextError(std::uint32_t line, std::string_view message)
    : std::runtime_error(escaped(message)), line_(line) {}

std::string TextError::located(std::string_view file) const {
    if (line_ == 0) return fmt::format("{}: {}", escaped(file), what());
    return fmt::format("{}:{}: {}", escaped(file), line_, what());
}

std::string read_text_file(const std::filesystem::path& file, std::size_t max_bytes) {
    std::ifstream in(file, std::ios::binary);
    std::string text;
    std::array<char, 16384> block{};
    while (in && text.size() <= max_bytes) {
        in.read(block.data(), block.size());
        text.append(block.data(), static_cast<std::size_t>(in.gcount()));
    }
    if (!in && !in.eof()) {
        throw TextError(0, "cannot be read: " + std::generic_category().message(errno));
    }
    return text;
}

std::string_view checked_text(std::string_view text, std::size_t max_bytes) {
    if (text.size() > max_bytes) {
        throw TextError(0, fmt::format("is larger than the limit of {} MiB", max_bytes >> 20));
    }
    if (looks_like_utf16(text)) throw TextError(0, "is saved as UTF-16; save it as UTF-8");
    const auto invalid = utf8::find_invalid(text.begin(), text.end());
    if (invalid != text.end()) {
        const auto line = static_cast<std::uint32_t>(1 + std::count(text.begin(), invalid, '\n'));
        throw TextError(line, "is not valid UTF-8; save the file as UTF-8");
    }
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    return text;
}

std::string escaped(std::string_view text) {
    std::string shown;
    while (!text.empty()) {
        const auto invalid = utf8::find_invalid(text.begin(), text.end());
        for (auto next = text.begin(); next != invalid;) {
            const auto start = next;
            const std::uint32_t code = utf8::unchecked::next(next);
            shown += is_invisible(code) ? fmt::format("\\u{:04X}", code) : std::string(start, next);
        }
        if (invalid == text.end()) break;
        shown += fmt::format("\\x{:02X}", static_cast<unsigned char>(*invalid));
        text = {invalid + 1, text.end()};
    }
    return shown;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t max_bytes = 48;
    if (text.size() <= max_bytes) return escaped(text);
    const auto cut = utf8::find_invalid(text.begin(), text.begin() + max_bytes);
    return escaped({text.begin(), cut}) + "...";
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
    return std::ranges::equal(a, b, {}, lower_case, lower_case);
}

std::string comma_separated(std::span<const std::string_view> names) {
    std::string list;
    for (const std::string_view name : names) list.append(list.empty() ? "" : ", ").append(name);
    return list;
}

std::string_view nearest_name(std::string_view typed, std::span<const std::string_view> names) {
    std::string_view nearest;
    std::size_t least = SIZE_MAX;
    for (const std::string_view name : names) {
        if (typed.size() > (2 * name.size()) + 1) continue;
        const std::size_t distance = edit_distance(typed, name);
        if (distance < least && 2 * distance <= std::max(typed.size(), name.size())) {
            nearest = name;
            least = distance;
        }
    }
    return nearest;
}

}  // namespace tickline
