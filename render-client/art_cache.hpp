#pragma once

#include <filesystem>
#include <string>

#include "tickline/state.hpp"

namespace tickline::render {

// Whether the file has the hash and size that a server's name for it states.
bool fits_name(const std::filesystem::path& file, const std::string& name);

// A folder of fetched art, which windows share. Every name has to pass art_file_size(). Failures
// are std::runtime_error.
class ArtCache {
public:
    static constexpr std::uint64_t default_max_bytes = 512 << 20;

    explicit ArtCache(std::filesystem::path folder, std::uint64_t max_bytes = default_max_bytes)
        : folder_(std::move(folder)), max_bytes_(max_bytes) {}

    [[nodiscard]] std::filesystem::path path_of(const std::string& name) const;
    // Whether the file is there and whole. It then counts as newly used.
    [[nodiscard]] bool use(const std::string& name) const;
    // Deletes what was used longest ago, until this much more fits.
    void make_room(std::uint64_t bytes) const;
    void store(const std::string& name, Bytes content) const;

private:
    std::filesystem::path folder_;
    std::uint64_t max_bytes_;
};

}  // namespace tickline::render
