// Datagrams from a stranger, at a server that has a client.

#include "tests/fuzz/channel_harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace tickline;
    using namespace tickline::channel_fuzz;
    Server server;
    Client client;
    Time now{};
    for (int i = 0; i < 3; ++i) exchange(client, server, now);

    for (const Step& step : read_steps({data, size})) {
        server.acceptor.receive({step.bytes, {step.variant ? elsewhere : home}}, now);
        std::size_t replied = 0;
        for (const Buffer& reply : std::exchange(server.sent, {})) replied += reply.size();
        // An answer is longer than a hello, but only goes to the address that has a cookie.
        require(replied <= step.bytes.size() ||
                (!step.variant && replied == sizeof(channel::Answer)));
        now += step.pause / 2;
        exchange(client, server, now);
        require(server.link != nullptr && server.link->peer() == home && server.heard == 0);
    }
    return 0;
}
