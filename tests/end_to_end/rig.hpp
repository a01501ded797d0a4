#pragma once

#include <list>

#include "client/udp/udp_client.hpp"
#include "tests/support/process.hpp"

namespace tickline::test {

using Words = std::vector<std::string>;

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
};

Outcome run(Words arguments, const Words& environment = {});
Outcome run_tickline(Words arguments, const Words& environment = {});

// A real server, and players who stay connected while a test waits.
class Hosted {
public:
    explicit Hosted(Words flags = {}, const Words& environment = {});

    // Returns once the client is in, or has been refused.
    Client& join(ClientOptions options);
    bool play_until(const std::function<bool()>& condition);
    std::string notice_to(const Client& client);  // Waits for it.
    Outcome admin(Words arguments);
    std::string metrics();

    TempDir folder;
    std::filesystem::path data = folder / "data";
    ServerProcess server;

private:
    std::list<UdpClient> clients_;
};

}  // namespace tickline::test
