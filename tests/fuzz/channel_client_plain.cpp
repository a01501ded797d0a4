// Any plaintext from a server that has done the handshake.

#include "tests/fuzz/channel_harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace tickline;
    using namespace tickline::channel;
    using namespace tickline::channel_fuzz;
    Client client;
    Time now{};

    const Hello hello = read_as<Hello>(client.sent.at(0)).value();
    const Prologue prologue{.client_ciphers = hello.ciphers, .server_ciphers = cipher_offer(false)};
    static const NoiseResponse response =
        noise_respond({Cipher::chacha, bytes_of(prologue), hello.ephemeral}, server_key(),
                      KeyPair::from_secret({2}), bytes_of(ConnectionId{}))
            .value();
    Answer answer{.echo = echo_of(hello.ephemeral)};
    std::ranges::copy(response.message, answer.noise.begin());
    client.receive(bytes_of(CookieReply{.echo = answer.echo, .ciphers = prologue.server_ciphers}),
                   now);
    client.receive(bytes_of(answer), now);
    require(client.connector.state() == Connector::State::connected);
    Rogue server{response.keys.to_client, {}};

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
