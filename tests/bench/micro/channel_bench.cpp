// The secure channel's work for one datagram, whose body's size is the argument, and for one join.

#include <benchmark/benchmark.h>

#include "protocol/channel/endpoint.hpp"

namespace tickline::bench {
namespace {

using channel::Cipher;

bool skipped_without(Cipher cipher, benchmark::State& state) {
    channel::start_sodium();
    const bool missing = (channel::cipher_offer(true) & static_cast<std::uint8_t>(cipher)) == 0;
    if (missing) state.SkipWithError("this processor has no AES");
    return missing;
}

void seal(benchmark::State& state, Cipher cipher) {
    if (skipped_without(cipher, state)) return;
    channel::Endpoint server{channel::Side::server, {.cipher = cipher}, {}, {}, {}};
    const std::vector<std::uint8_t> body(state.range(0));
    std::array<std::uint8_t, max_datagram_bytes> datagram{};
    while (state.KeepRunning()) server.seal(channel::Kind::unreliable, body, datagram, {});
}
BENCHMARK_CAPTURE(seal, aes, Cipher::aes)->Arg(80);
BENCHMARK_CAPTURE(seal, chacha, Cipher::chacha)->Arg(80);

// A datagram opens only once, so each has to be sealed first.
void seal_and_open(benchmark::State& state, Cipher cipher) {
    if (skipped_without(cipher, state)) return;
    channel::Endpoint client{channel::Side::client, {.cipher = cipher}, {}, {}, {}};
    channel::Endpoint server{channel::Side::server, {.cipher = cipher}, {}, {}, {}};
    const std::vector<std::uint8_t> body(state.range(0));
    std::array<std::uint8_t, max_datagram_bytes> datagram{};
    channel::Plaintext plaintext;
    while (state.KeepRunning()) {
        const std::size_t size = client.seal(channel::Kind::unreliable, body, datagram, {});
        if (server.open({datagram.data(), size}, plaintext, {}).drop) {
            state.SkipWithError("a datagram did not open");
            return;
        }
    }
}
BENCHMARK_CAPTURE(seal_and_open, aes, Cipher::aes)->Arg(80);
BENCHMARK_CAPTURE(seal_and_open, chacha, Cipher::chacha)->Arg(80);

void answer_handshake(benchmark::State& state) {
    channel::start_sodium();
    Entropy entropy = Entropy::from_seed(1);
    const KeyPair server = KeyPair::generate(entropy);
    const channel::NoiseOpening opening{Cipher::chacha, {}, KeyPair::generate(entropy).public_key};
    while (state.KeepRunning()) {
        auto response = channel::noise_respond(opening, server, KeyPair::generate(entropy), {});
        benchmark::DoNotOptimize(response);
    }
}
BENCHMARK(answer_handshake);

}  // namespace
}  // namespace tickline::bench
