#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "protocol/channel/keys.hpp"

namespace tickline::render {

// The key that each server had when it was first met: a file with a line of HOST:PORT FINGERPRINT
// for each. Failures are std::runtime_error, and name the file.
class KnownServers {
public:
    static constexpr std::size_t max_servers = 2048;  // Past it, the first met is forgotten.

    explicit KnownServers(std::filesystem::path file) : file_(std::move(file)) {}

    // `server` is as the player wrote it.
    [[nodiscard]] std::optional<Fingerprint> find(const std::string& server) const;
    void remember(const std::string& server, const Fingerprint& key) const;
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }

private:
    [[nodiscard]] std::vector<std::pair<std::string, Fingerprint>> read() const;

    std::filesystem::path file_;
};

// One spelling for each HOST:PORT. Throws std::invalid_argument if it is none.
std::string canonical_server(const std::string& server);

}  // namespace tickline::render
