#include "tests/fuzz/channel_harness.hpp"
#include "tests/fuzz/seeds/seeds.hpp"

namespace tickline::fuzz_seeds {
namespace {

using namespace channel_fuzz;

// What a client says to an end that echoes it all, but for every `lost_every`th datagram.
Seed echoed_conversation(std::size_t message_twentieths, int lost_every) {
    using namespace channel;
    Client client;
    const auto& keys = answer_by_hand(client).keys;
    const Aead opener{Cipher::chacha, keys.to_server};
    Rogue echo{keys.to_client, {}};
    std::uint64_t counter = near_wrap.datagram;
    Seed seed;
    Time now{};
    for (int round = 0, count = 0; round < 8; ++round) {
        if (round % 3 == 1) {
            const bool closing = round == 7;
            if (closing) client.connector.close(now);
            if (!closing) client.connector.send_reliable(Buffer(message_twentieths * 20), now);
            write_step(seed, 0, false, closing, Buffer(closing ? 0 : message_twentieths));
        }
        client.connector.send_unreliable(Buffer{1, 2, 3}, now);
        client.connector.advance(now += std::chrono::milliseconds{64});
        for (const Buffer& datagram : std::exchange(client.sent, {})) {
            if ((datagram[0] & sealed_bit) == 0) continue;
            const Bytes header = Bytes{datagram}.first(sizeof(ConnectionId) + counter_bytes);
            const Bytes sealed = Bytes{datagram}.subspan(header.size());
            Buffer plain(sealed.size() - tag_bytes);
            require(opener.open(counter++, header, sealed, plain.data()));
            if (++count % lost_every == 0) continue;
            client.receive(echo.seal(plain), now);
            write_step(seed, 3, true, lost_every == 4 && round > 3, plain);
        }
    }
    return seed;
}

struct Traffic {
    std::vector<Buffer> to_server;
    std::vector<Buffer> to_client;
};

// The first three round trips of a client with this seed.
Traffic handshake_of(std::uint64_t client_seed, const std::optional<Pass>& pass = {}) {
    Server server;
    Client client{client_seed, pass};
    Traffic traffic;
    for (int trip = 0; trip < 3; ++trip) {
        client.connector.advance({});
        for (const Buffer& bytes : std::exchange(client.sent, {})) {
            server.acceptor.receive({traffic.to_server.emplace_back(bytes), {home}}, {});
        }
        server.acceptor.advance({});
        for (const Buffer& bytes : std::exchange(server.sent, {})) {
            client.receive(traffic.to_client.emplace_back(bytes), {});
        }
    }
    return traffic;
}

}  // namespace

Seeds plaintexts() {
    Seeds seeds;
    for (const std::size_t size : {1, 40, 120}) {
        for (const int lost_every : {2, 3, 4, 100}) {
            seeds.push_back(echoed_conversation(size, lost_every));
        }
    }
    return seeds;
}

Seeds datagrams_to_a_server() {
    Seeds seeds;
    // Replays of the harness's own client, and another's handshake.
    for (const std::uint64_t client_seed : {2, 3}) {
        for (const bool from_elsewhere : {false, true}) {
            Seed& seed = seeds.emplace_back();
            for (const Buffer& datagram : handshake_of(client_seed).to_server) {
                write_step(seed, 5, true, from_elsewhere, datagram);
            }
        }
    }
    const Buffer pass_hello = handshake_of(3, pass_to_server()).to_server.at(0);
    Seed& replayed = seeds.emplace_back();
    for (const bool from_elsewhere : {true, true, false}) {
        write_step(replayed, 5, true, from_elsewhere, pass_hello);
    }
    write_step(seeds.emplace_back(), 0, true, false,
               channel::bytes_of(channel::Hello{.version = 200}));
    return seeds;
}

Seeds datagrams_to_a_client() {
    std::vector<Buffer> replies = handshake_of(3).to_client;
    const channel::VersionsReply refusal{.lowest = 200, .highest = 200};
    replies.emplace_back(channel::bytes_of(refusal).begin(), channel::bytes_of(refusal).end());
    Seeds seeds;
    for (int stage = 0; stage < 4; ++stage) {
        for (const Buffer& reply : replies) {
            Seed& seed = seeds.emplace_back();
            for (int trip = 0; trip < stage; ++trip) write_step(seed, 0, false, false, {});
            write_step(seed, 0, true, true, reply);
            for (int trip = 0; trip < 8; ++trip) write_step(seed, 15, false, false, {});
        }
    }
    const Buffer answer = handshake_of(3, pass_to_server()).to_client.at(0);
    const channel::PassRefusal no_pass;
    for (const Bytes reply : {Bytes{answer}, channel::bytes_of(no_pass)}) {
        Seed& seed = seeds.emplace_back();
        write_step(seed, 0, false, true, {});
        write_step(seed, 0, true, true, reply);
        for (int trip = 0; trip < 8; ++trip) write_step(seed, 15, false, false, {});
    }
    return seeds;
}

}  // namespace tickline::fuzz_seeds
