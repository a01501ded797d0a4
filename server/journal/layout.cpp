#include "server/journal/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ctime>
#include <functional>

namespace tickline {
namespace {

constexpr std::array<std::string_view, 5> ledger_endings{".room", ".staged", ".moved", ".aside",
                                                         ".closed"};
constexpr std::string_view recording_ending = ".tlr";
constexpr std::string_view stem_start = "0000-00-00T000000Z-";
constexpr std::size_t date_length = 10;
constexpr std::size_t max_slug_length = 32;

bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

bool fits_a_stem(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '-' || c == '_';
}

// Nothing unless `stem` could have come from make_stem.
std::optional<std::uint64_t> serial_of(std::string_view stem) {
    const auto same_shape = [](char c, char model) {
        return model == '0' ? is_digit(c) : c == model;
    };
    if (!std::ranges::equal(stem.substr(0, stem_start.size()), stem_start, same_shape) ||
        !std::ranges::all_of(stem, fits_a_stem)) {
        return std::nullopt;
    }
    const std::string digits{stem.substr(stem.rfind('-') + 1)};
    const char* last = digits.data() + digits.size();
    std::uint64_t serial = 0;
    const auto [end, error] = std::from_chars(digits.data(), last, serial);
    return error == std::errc{} && end == last ? std::optional(serial) : std::nullopt;
}

std::optional<LedgerName> split_name(std::string_view name, std::string_view ending) {
    if (!name.ends_with(ending)) return std::nullopt;
    name.remove_suffix(ending.size());
    const std::optional<std::uint64_t> serial = serial_of(name);
    if (!serial) return std::nullopt;
    return LedgerName{.stem = std::string(name), .serial = *serial};
}

}  // namespace

std::string room_for_stem(std::string_view room) {
    std::string slug{room.substr(0, max_slug_length)};
    std::ranges::replace_if(slug, std::not_fn(fits_a_stem), '_');
    return slug;
}

std::string_view room_in_stem(std::string_view stem) {
    stem.remove_prefix(stem_start.size());
    return stem.substr(0, stem.rfind('-'));
}

std::string make_stem(std::int64_t unix_time, std::string_view room, std::uint64_t serial) {
    const auto time = static_cast<std::time_t>(unix_time);
    std::tm utc{};
    gmtime_r(&time, &utc);
    return fmt::format("{:04}-{:02}-{:02}T{:02}{:02}{:02}Z-{}-{}", utc.tm_year + 1900,
                       utc.tm_mon + 1, utc.tm_mday, utc.tm_hour, utc.tm_min, utc.tm_sec,
                       room_for_stem(room), serial);
}

std::string recording_folder(std::string_view stem) {
    return fmt::format("{}/{}", recordings_folder, stem.substr(0, date_length));
}

std::string recording_path(std::string_view stem) {
    return fmt::format("{}/{}{}", recording_folder(stem), stem, recording_ending);
}

std::string ledger_path(std::string_view stem, LedgerState state) {
    return fmt::format("{}/{}{}", ledger_folder, stem,
                       ledger_endings[static_cast<std::size_t>(state)]);
}

std::optional<LedgerName> parse_ledger_path(std::string_view path) {
    const std::string_view file_name = path.substr(path.rfind('/') + 1);
    for (std::size_t i = 0; i < ledger_endings.size(); ++i) {
        if (std::optional<LedgerName> name = split_name(file_name, ledger_endings[i])) {
            name->state = static_cast<LedgerState>(i);
            return name;
        }
    }
    return std::nullopt;
}

std::optional<std::string> recording_stem(std::string_view file_name) {
    const std::optional<LedgerName> name = split_name(file_name, recording_ending);
    return name ? std::optional(name->stem) : std::nullopt;
}

}  // namespace tickline
