// Datagrams from one who can watch the handshake, at a client in each stage of it.

#include "tests/fuzz/channel_harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace tickline;
    using namespace tickline::channel_fuzz;
    Server server;
    Client client;
    const channel::Echo echo = channel::read_as<channel::HelloStart>(client.sent.at(0))->echo;
    Time now{};

    for (Step& step : read_steps({data, size})) {
        if (!step.inject) {
            now += step.pause / 16;
            exchange(client, server, now);
            continue;
        }
        if (step.variant && step.bytes.size() > echo.size())
            std::ranges::copy(echo, &step.bytes[1]);
        const bool connected = client.connector.state() == Connector::State::connected;
        require(client.receive(step.bytes, now) == 0);
        require(connected == (client.connector.state() == Connector::State::connected));
    }
    return 0;
}
