// Any plaintext from a server that has done the handshake.

#include "tests/fuzz/channel_harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace tickline;
    using namespace tickline::channel_fuzz;
    Client client;
    Time now{};
    Rogue server{answer_by_hand(client).keys.to_client, {}};

    for (const Step& step : read_steps({data, size})) {
        if (step.inject) {
            client.receive(server.seal(step.bytes), now);
        } else if (step.variant) {
            client.connector.close(now);
        } else {
            client.connector.send_reliable(Buffer(step.bytes.size() * 20), now);
        }
        now += step.pause;
        client.connector.advance(now);
        require(client.connector.deadline() > now);
    }
    client.connector.advance(now + silence_timeout);
    require(client.connector.state() == Connector::State::ended);
    return 0;
}
