#pragma once

// How a server's art is named and bounded on its way to a client (docs/protocol.md).

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tickline/state.hpp"

namespace tickline {

inline constexpr std::uint32_t art_part_bytes = 16 << 10;
inline constexpr std::uint32_t max_art_manifest_bytes = 1 << 20;
inline constexpr std::uint32_t max_art_file_bytes = 32 << 20;
inline constexpr std::uint32_t max_art_bytes = 128 << 20;  // Of one server.

// The content's SHA-256 in small hexadecimal digits, a dash, and its size.
std::string art_file_name(Bytes content);
// Nothing unless `name` has that form and a size within the limit. Such a name is safe as a file's.
std::optional<std::uint32_t> art_file_size(std::string_view name);

}  // namespace tickline
