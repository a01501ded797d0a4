#pragma once

#include <map>
#include <set>

#include "server/journal/feed.hpp"
#include "tests/simulation/harness/custody.hpp"

namespace tickline::simulation {

// Polls every server's feed, as an operator's backend does. Its calls throw a Violation.
class Backend {
public:
    explicit Backend(Custody& custody) : custody_(custody) {}

    void poll(const std::string& server, const Feed& feed);
    // After a restart: all that was ever read there has to be there still, to the letter.
    void reread(const std::string& server, const Feed& feed) const;
    void forget(const std::string& server) { readings_.erase(server); }  // Its disk is lost.
    // Once every room has closed.
    void check_all_have_left() const;

    [[nodiscard]] std::size_t feeds_with(const std::string& id) const;
    [[nodiscard]] const std::set<std::string>& ids_at(const std::string& server) {
        return readings_[server].ids;
    }

private:
    struct Reading {
        std::vector<std::string> lines;
        std::set<std::string> ids;
    };

    Custody& custody_;
    std::map<std::string, Reading> readings_;  // By server.
    std::map<std::string, std::string> by_id_;
    std::set<std::string> joined_;
    std::set<std::string> left_;
};

}  // namespace tickline::simulation
