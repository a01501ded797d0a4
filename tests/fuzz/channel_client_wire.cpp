// Datagrams from one who can watch the handshake, at a client in each stage of it.

#include "tests/fuzz/channel_harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace tickline;
    using namespace tickline::channel_fuzz;
    Server server;
    const std::vector<Step> steps = read_steps({data, size});
    // Such a first step only gives the client a pass.
    const bool has_pass = !steps.empty() && !steps[0].inject && steps[0].variant;
    Client client{2, has_pass ? std::optional{pass_to_server()} : std::nullopt};
    const channel::Echo echo = channel::read_as<channel::HelloStart>(client.sent.at(0))->echo;
    Time now{};

    for (Step step : std::span{steps}.subspan(has_pass ? 1 : 0)) {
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
