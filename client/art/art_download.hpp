#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/stats.hpp"

namespace tickline {

// Pulls files of a server's art over one connection. It does no I/O, and trusts nothing that comes.
class ArtDownload {
public:
    struct File {
        std::string name;
        std::vector<std::uint8_t> content;  // Fits its name. Empty if the server has none.
    };
    using Request = std::function<void(std::string_view file, std::uint32_t offset)>;

    // An empty name is the manifest. Any other has to pass art_file_size().
    void want(const std::string& name);
    void advance(const Request& request, Time now);
    void receive(const ArtPart& part);
    std::optional<File> next_file();

    [[nodiscard]] bool awaits(const std::string& name) const { return unfinished_.contains(name); }
    [[nodiscard]] bool done() const { return unfinished_.empty() && finished_.empty(); }
    [[nodiscard]] std::uint64_t bytes_wanted() const { return bytes_wanted_; }
    [[nodiscard]] std::uint64_t bytes_received() const { return bytes_received_; }

private:
    struct Piece {
        std::string file;
        std::uint32_t offset = 0;

        bool operator==(const Piece&) const = default;
    };
    struct Unfinished {
        std::uint32_t size = 0;  // The manifest's is 0 until its first part comes.
        std::uint32_t received = 0;
        std::vector<std::uint8_t> content = {};
    };

    void plan(const std::string& name, std::uint32_t size, std::uint32_t from);
    [[nodiscard]] bool may_ask_for(const Piece& piece) const;
    void finish(const std::string& name, bool good);

    std::map<std::string, Unfinished> unfinished_;
    std::deque<Piece> unasked_;
    std::vector<Piece> asked_;
    std::deque<File> finished_;
    bool server_busy_ = false;
    Time next_request_ = Time::min();
    std::uint64_t bytes_wanted_ = 0;
    std::uint64_t bytes_received_ = 0;
};

}  // namespace tickline
