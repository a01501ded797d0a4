// Any plaintext from a client that has done the handshake.

#include "tests/fuzz/channel_harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace tickline;
    using namespace tickline::channel;
    using namespace tickline::channel_fuzz;
    static const KeyPair ephemeral = KeyPair::from_secret({2});
    Server server;
    Time now{};

    Hello hello{.ephemeral = ephemeral.public_key, .ciphers = cipher_offer(false)};
    server.acceptor.receive({bytes_of(hello), {home}}, now);
    const CookieReply reply = read_as<CookieReply>(server.sent.at(0)).value();
    hello.cookie = reply.cookie;
    server.acceptor.receive({bytes_of(hello), {home}}, now);
    server.acceptor.advance(now);
    const Prologue prologue{.client_ciphers = hello.ciphers, .server_ciphers = reply.ciphers};
    const NoiseOutcome outcome =
        noise_finish({Cipher::chacha, bytes_of(prologue), hello.ephemeral}, ephemeral.secret_key,
                     read_as<Answer>(server.sent.at(1)).value().noise)
            .value();
    Rogue client{outcome.keys.to_server, outcome.payload};

    for (const Step& step : read_steps({data, size})) {
        if (step.inject) {
            server.acceptor.receive({client.seal(step.bytes), {step.variant ? elsewhere : home}},
                                    now);
        } else if (server.link != nullptr && step.variant) {
            std::exchange(server.link, nullptr)->close();
        } else if (server.link != nullptr) {
            server.link->send_reliable(Buffer(step.bytes.size() * 80));
        }
        now += step.pause;
        server.acceptor.advance(now);
        server.sent.clear();
    }
    // Whatever happened, silence clears it all away.
    server.acceptor.advance(now + 2 * silence_timeout);
    require(server.link == nullptr && server.acceptor.stats().connections.get() == 0);
    return 0;
}
