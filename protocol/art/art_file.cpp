#include "protocol/art/art_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sodium.h>

#include <array>
#include <charconv>

namespace tickline {

std::string art_file_name(Bytes content) {
    std::array<std::uint8_t, crypto_hash_sha256_BYTES> hash{};
    crypto_hash_sha256(hash.data(), content.data(), content.size());
    return fmt::format("{:02x}-{}", fmt::join(hash, ""), content.size());
}

std::optional<std::uint32_t> art_file_size(std::string_view name) {
    constexpr std::size_t digits = std::size_t{2} * crypto_hash_sha256_BYTES;
    if (name.find_first_not_of("0123456789abcdef") != digits || name[digits] != '-') {
        return std::nullopt;
    }
    const std::string_view written = name.substr(digits + 1);
    std::uint32_t size = 0;
    std::from_chars(written.data(), written.data() + written.size(), size);
    if (size == 0 || size > max_art_file_bytes || std::to_string(size) != written) {
        return std::nullopt;
    }
    return size;
}

}  // namespace tickline
