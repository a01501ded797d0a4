// A client against a server that says whatever the test likes.

#include "client/client.hpp"

#include "protocol/channel/acceptor.hpp"
#include "protocol/snapshot/stream.hpp"
#include "protocol/stage_codec.hpp"
#include "tests/simulation/harness/match.hpp"
#include "tests/support/catch.hpp"

namespace tickline {
namespace {

class Puppet : ClientNetwork, LinkHandler, DatagramSink {
public:
    Puppet() {
        settle();
        REQUIRE(link != nullptr);
    }
    virtual ~Puppet() = default;

    void settle() {
        for (int round = 0; round < 8; ++round) {
            now += std::chrono::milliseconds{3};
            client.update(now);
            for (const auto& datagram : std::exchange(up_, {}))
                acceptor_.receive({datagram, {}}, now);
            acceptor_.advance(now);
            for (const auto& datagram : std::exchange(down_, {})) client.receive(datagram, now);
        }
    }

    void say(const auto& message) {
        link->send_reliable(encode_message(message));
        settle();
    }

    static wire::WelcomeT welcome() {
        const Level& level = *simulation::bundled_levels().find("arena");
        wire::WelcomeT made;
        made.epoch = 1;
        made.slot = 0;
        made.delta_format = delta_format;
        made.rules = std::make_unique<wire::RulesT>();
        made.rules->game = level.game().name;
        made.rules->version = level.game().rules_version;
        made.input = to_wire(level.game().input);
        made.stage = to_wire(level.stage());
        made.level.assign(level.text().begin(), level.text().end());
        return made;
    }

    void show(Tick tick, const Scene& scene, std::span<const Cue> cues = {}) {
        SnapshotSource source;
        SnapshotStream stream;
        stream.start(1, 0);
        source.record(tick, scene, cues);
        stream.send(source, 0, {}, *link, now);
        settle();
    }

    Time now;
    Link* link = nullptr;
    std::vector<wire::JoinT> joins;
    Client client{{.games = &simulation::games()}, *this};

private:
    std::string aim(const std::string& /*server*/) override { return {}; }
    void send(Bytes datagram, Time /*now*/) override {
        up_.emplace_back(datagram.begin(), datagram.end());
    }
    DatagramBuffer buffer() override { return buffer_; }
    void commit(std::size_t size, const Route& /*route*/) override {
        down_.emplace_back(buffer_.data(), buffer_.data() + size);
    }
    void on_open(Link& opened, Bytes join, Time /*now*/) override {
        link = &opened;
        verify_message(join)->body_as_Join()->UnPackTo(&joins.emplace_back());
    }
    void on_reliable(Link& /*link*/, Bytes /*message*/, Time /*now*/) override {}
    void on_unreliable(Link& /*link*/, Bytes /*message*/, Time /*now*/) override {}
    void on_lost(Link& /*link*/, Time /*now*/) override { link = nullptr; }

    std::vector<std::vector<std::uint8_t>> up_;
    std::vector<std::vector<std::uint8_t>> down_;
    std::array<std::uint8_t, max_datagram_bytes> buffer_{};
    Acceptor acceptor_{{.key = KeyPair::from_secret({1})}, Entropy::from_seed(1), *this, *this};
};

}  // namespace

TEST_CASE_METHOD(Puppet, "a server that writes other deltas is left, with the reason") {
    wire::WelcomeT message = welcome();
    message.delta_format = 0;
    say(message);
    CHECK(client.state() == ClientState::closed);
    CHECK_THAT(std::string{client.reason()}, ContainsSubstring("an older version of Tickline"));
}

TEST_CASE_METHOD(Puppet, "rules that the client does not share only turn prediction off") {
    wire::WelcomeT message = welcome();
    say(message);
    REQUIRE(client.session()->predicting);
    CHECK(client.session()->why_unpredicted.empty());

    std::string why;
    SECTION("an unknown game") {
        message.rules->game = "chess";
        why = "lacks the rules of chess";
    }
    SECTION("another version") {
        why = "plays version " + std::to_string(++message.rules->version);
    }
    SECTION("a level that does not load") {
        message.level = {'[', '['};
        why = "cannot read the level";
    }
    say(message);
    show(1, {{Entity{}}, {}});
    CHECK_FALSE(client.session()->predicting);
    CHECK_THAT(client.session()->why_unpredicted, ContainsSubstring(why));
    REQUIRE(client.frame(now) != nullptr);
    CHECK(client.frame(now)->scene.entities.size() == 1);
}

TEST_CASE_METHOD(Puppet, "a first join outlasts a restart and a welcome that is slow to come") {
    const auto wait = [&](Duration length) {
        for (const Time end = now + length; now < end;) settle();
    };
    wire::CloseT close;
    close.reason = wire::CloseReason::restarting;
    close.text = "The server is restarting.";
    say(close);
    CHECK(client.state() == ClientState::connecting);
    CHECK(client.reason() == close.text);

    wait(std::chrono::seconds{45});
    REQUIRE(joins.size() == 2);
    CHECK(joins[0].retry_key.size() == 16);
    CHECK(joins[1].retry_key == joins[0].retry_key);
    say(welcome());
    CHECK(client.state() == ClientState::joined);
}

TEST_CASE_METHOD(Puppet, "a welcome that makes no sense closes the client") {
    wire::WelcomeT message = welcome();
    SECTION("no stage") {
        message.stage.reset();
    }
    SECTION("no rules") {
        message.rules.reset();
    }
    SECTION("a slot out of range") {
        message.slot = max_players;
    }
    SECTION("a tick out of range") {
        message.tick = GENERATE(Tick{-1}, std::numeric_limits<Tick>::max());
    }
    say(message);
    CHECK(client.state() == ClientState::closed);
    CHECK_THAT(client.reason(), ContainsSubstring("welcome"));
    CHECK(client.frame(now) == nullptr);
}

TEST_CASE_METHOD(Puppet, "other nonsense is counted, and play goes on") {
    say(welcome());
    wire::ExactViewT view;
    view.epoch = 1;
    view.tick = 1;
    view.parts = 1;
    view.bytes = {1, 2, 3};
    SECTION("bytes that are no message") {
        link->send_reliable(std::vector<std::uint8_t>(40, 0xFE));
    }
    SECTION("a view that does not load") {
        say(view);
    }
    SECTION("a part of a view that has no such part") {
        view.part = 1;
        say(view);
    }
    SECTION("a view from the end of time") {
        view.tick = std::numeric_limits<Tick>::max();
        say(view);
    }
    show(2, {});
    CHECK(client.stats().malformed == 1);
    CHECK(client.latest_tick() == 2);
}

TEST_CASE_METHOD(Puppet, "a frame holds no sprite or sound that the stage lacks") {
    say(welcome());
    const Scene scene{{{.id = 0, .sprite = 999}, {.id = 1, .parent = 0}, {.id = 2}}, {}};
    const std::array cues{Cue{200}, Cue{0}};
    show(1, scene, cues);
    const Frame* frame = client.frame(now);
    REQUIRE(frame != nullptr);
    REQUIRE(frame->scene.entities.size() == 1);
    CHECK(frame->scene.entities[0].id == 2);
    CHECK(frame->cues == std::vector{Cue{0}});
}

TEST_CASE_METHOD(Puppet, "the server's words cannot steer a terminal") {
    say(welcome());
    wire::RosterT roster;
    for (const Slot slot : {Slot{3}, Slot{999}}) {
        wire::MemberT& member = *roster.members.emplace_back(std::make_unique<wire::MemberT>());
        member.slot = slot;
        member.name = "a\x1b[2Jb";
    }
    say(roster);
    REQUIRE(client.roster().size() == 1);
    CHECK(client.roster()[0].name == "a\uFFFD[2Jb");

    wire::CloseT close;
    close.text = "bye\nnow";
    say(close);
    CHECK(client.reason() == "bye\uFFFDnow");
}

TEST_CASE_METHOD(Puppet, "a redirect without a key is not followed") {
    say(welcome());
    wire::CloseT close;
    close.reason = wire::CloseReason::moved;
    close.redirect = std::make_unique<wire::RedirectT>();
    close.redirect->address = "elsewhere:7777";
    say(close);
    CHECK(client.state() == ClientState::closed);
}

}  // namespace tickline
