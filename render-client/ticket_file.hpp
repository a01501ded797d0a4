#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "protocol/channel/keys.hpp"
#include "tickline/state.hpp"

namespace tickline::render {

// Where a window keeps its ticket for the next, should it end without giving up its seat. A running
// window locks its file, so two that join alike never take each other's seat.
class TicketFile {
public:
    static constexpr int max_files = 16;

    // `join` tells this window's server, room and player from others. Throws std::exception.
    TicketFile(const std::filesystem::path& folder, const std::string& join);
    ~TicketFile();
    TicketFile(const TicketFile&) = delete;
    TicketFile& operator=(const TicketFile&) = delete;

    // Empty unless a server with this key gave one for the same join.
    [[nodiscard]] std::vector<std::uint8_t> read(const Fingerprint& key) const;
    void write(const Fingerprint& key, Bytes ticket) const;  // An empty one deletes it.

private:
    struct Lock;

    std::string label_;
    std::filesystem::path file_;
    std::unique_ptr<Lock> lock_;
};

}  // namespace tickline::render
