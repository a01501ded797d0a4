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
    // Once every room has closed.
    void check_all_have_left() const;

private:
    Custody& custody_;
    std::map<std::string, std::vector<std::string>> read_;  // By server.
    std::map<std::string, std::string> by_id_;
    std::set<std::string> joined_;
    std::set<std::string> left_;
};

}  // namespace tickline::simulation
