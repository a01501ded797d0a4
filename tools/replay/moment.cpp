#include "tools/replay/moment.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace tickline {
namespace {

template <class Number>
std::optional<Number> parse_amount(std::string_view text) {
    constexpr std::size_t max_digits = 14;  // Keeps every result within a Tick.
    if (text.size() > max_digits || text.find_first_not_of("0123456789.") != text.npos) return {};
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc{} && end == text.data() + text.size() ? std::optional(number)
                                                                    : std::nullopt;
}

std::optional<double> seconds_on_a_clock(std::string_view text, int colons_left = 2) {
    const std::size_t colon = text.rfind(':');
    if (colon == text.npos) return parse_amount<double>(text);
    const std::optional<double> low = parse_amount<double>(text.substr(colon + 1));
    if (colons_left == 0 || !low || *low >= 60) return {};
    const std::optional<double> high = seconds_on_a_clock(text.substr(0, colon), colons_left - 1);
    return high ? std::optional((*high * 60) + *low) : std::nullopt;
}

std::optional<double> parse_seconds(std::string_view text) {
    if (text.find(':') != text.npos) return seconds_on_a_clock(text);
    for (const auto& [unit, seconds] : {std::pair{'s', 1.0}, {'m', 60.0}, {'h', 3600.0}}) {
        if (!text.ends_with(unit)) continue;
        const std::optional<double> amount = parse_amount<double>(text.substr(0, text.size() - 1));
        if (amount) return *amount * seconds;
    }
    return {};
}

}  // namespace

std::optional<Tick> parse_moment(std::string_view text, Tick first_tick) {
    constexpr double max_seconds = 1e12;
    if (const std::optional<Tick> tick = parse_amount<Tick>(text)) return tick;
    const std::optional<double> seconds = parse_seconds(text);
    if (!seconds || *seconds > max_seconds) return {};
    return first_tick + std::llround(*seconds * ticks_per_second);
}

std::string format_length(Tick ticks) {
    const Tick tenths = ticks / (ticks_per_second / 10);
    const Tick minutes = tenths / 600;
    const std::string seconds = fmt::format("{:02}.{}", tenths % 600 / 10, tenths % 10);
    if (minutes < 60) return fmt::format("{}:{}", minutes, seconds);
    return fmt::format("{}:{:02}:{}", minutes / 60, minutes % 60, seconds);
}

}  // namespace tickline
