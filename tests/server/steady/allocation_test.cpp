// All that a room's thread does between two sockets, with everything on, under a counting heap.

#include "client/client.hpp"
#include "protocol/channel/acceptor.hpp"
#include "server/rooms/room_service.hpp"
#include "tests/journal_rig/simulated_store.hpp"
#include "tests/protocol/channel/heap.hpp"
#include "tests/simulation/harness/match.hpp"
#include "tests/support/catch.hpp"

namespace tickline::test {
namespace {

class CountedServer final : public DatagramSink {
public:
    explicit CountedServer(const std::string& level)
        : store_(disk_, simulation::games()),
          host_({}, {.levels = std::make_shared<LevelSet>(simulation::bundled_levels()),
                     .entropy = entropy_.fork(),
                     .journal = &store_.writer.intake()}),
          acceptor_({.key = KeyPair::generate(entropy_)}, entropy_.fork(), host_, *this),
          level_(level) {}

    void add_bot(bool predicts) {
        const auto port = static_cast<std::uint16_t>(bots_.size());
        bots_.push_back(std::make_unique<BotClient>(*this, port, predicts));
    }

    void run(Tick ticks) {
        for (Tick tick = 0; tick < ticks; ++tick) {
            now_ += tick_duration;
            for (const auto& bot : bots_) bot->client.update(now_);
            count([&] {
                acceptor_.advance(now_);
                host_.advance(now_);
            });
            store_.run(now_);
            for (const auto& [port, bytes] : std::exchange(sent_, {})) {
                bots_[port]->client.receive(bytes, now_);
            }
        }
    }

    [[nodiscard]] const RoomStats& stats() const { return host_.stats(); }

    std::uint64_t allocations = 0;

private:
    struct BotClient final : ClientNetwork {
        BotClient(CountedServer& to, std::uint16_t own_port, bool predicts)
            : server(to),
              port(own_port),
              mind{Random{own_port + 1U}},
              client({.level = to.level_,
                      .games = predicts ? &simulation::games() : nullptr,
                      .input = [this](Tick) { return play(); },
                      .entropy = Entropy::from_seed(own_port)},
                     *this) {}

        Input play() {
            const GameType& game = *simulation::games().newest(client.session()->game);
            return game.play(mind, client.latest_scene(), client.session()->slot);
        }
        std::string aim(const std::string& /*server*/) override { return {}; }
        void send(Bytes datagram, Time now) override {
            const Route from{{Ip::v4(127, 0, 0, 1), port}};
            server.count([&] { server.acceptor_.receive(Datagram{datagram, from}, now); });
        }

        CountedServer& server;
        std::uint16_t port;
        Bot mind;
        Client client;
    };

    void count(auto work) {
        const std::uint64_t before = thread_allocations();
        work();
        allocations += thread_allocations() - before;
    }

    DatagramBuffer buffer() override { return buffer_; }
    void commit(std::size_t size, const Route& route) override {
        const std::uint64_t before = thread_allocations();
        sent_.emplace_back(route.remote.port,
                           std::vector<std::uint8_t>(buffer_.data(), buffer_.data() + size));
        allocations -= thread_allocations() - before;  // The test's own.
    }

    Entropy entropy_ = Entropy::from_seed(1);
    FakeDisk disk_;
    SimulatedStore store_;
    RoomService host_;
    Acceptor acceptor_;
    std::string level_;
    std::array<std::uint8_t, max_datagram_bytes> buffer_{};
    std::vector<std::pair<std::uint16_t, std::vector<std::uint8_t>>> sent_;
    std::vector<std::unique_ptr<BotClient>> bots_;
    Time now_ = Time{} + std::chrono::hours{1};
};

TEST_CASE("a steady tick allocates nothing, from datagrams in to datagrams out") {
    const auto [level, players] =
        GENERATE(table<std::string, std::uint64_t>({{"arena", 16}, {"arena", 200}, {"ship", 4}}));
    CAPTURE(level, players);
    CountedServer server{level};
    for (std::uint64_t bot = 0; bot < players; ++bot) server.add_bot(bot % 8 == 0);
    server.run(10 * ticks_per_second);
    REQUIRE(server.stats().clients.get() == players);
    REQUIRE(server.allocations > 0);  // Joins do.

    server.allocations = 0;
    const std::uint64_t inputs_before = server.stats().inputs_on_time.get();
    constexpr Tick ticks = 6 * ticks_per_second;
    server.run(ticks);
    CHECK(server.stats().inputs_on_time.get() - inputs_before > players * ticks * 9 / 10);
    CHECK(server.allocations == 0);
}

}  // namespace
}  // namespace tickline::test
