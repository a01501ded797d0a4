#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>

#include "base/text.hpp"

namespace tickline::load {

// All the bytes of a file that a flag names. Throws std::runtime_error with that name in front.
inline std::string read_named_file(const std::string& file, std::size_t max_bytes) try {
    std::string bytes = read_text_file(file, max_bytes);
    if (bytes.size() > max_bytes) {
        throw TextError(0, fmt::format("the file is larger than {} KiB", max_bytes >> 10));
    }
    return bytes;
} catch (const TextError& error) {
    throw std::runtime_error(error.located(file));
}

}  // namespace tickline::load
