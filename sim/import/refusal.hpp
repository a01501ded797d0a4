#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>

#include "base/text.hpp"

namespace tickline::tiled {

// Ends an import. Its text grows on the way up: "a.tmx: layer "Walls": ...".
struct Refusal : std::runtime_error {
    using std::runtime_error::runtime_error;
};

template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> text, Values&&... values) {
    throw Refusal{fmt::format(text, std::forward<Values>(values)...)};
}

// Does `work`, and names `place` in its refusal.
decltype(auto) within(const std::string& place, auto work) {
    try {
        return work();
    } catch (const Refusal& refusal) {
        refuse("{}: {}", place, refusal.what());
    } catch (const TextError& error) {
        throw Refusal{error.located(place)};
    }
}

inline std::string named(std::string_view kind, std::string_view name) {
    return fmt::format("{} \"{}\"", kind, excerpt(name));
}

}  // namespace tickline::tiled
