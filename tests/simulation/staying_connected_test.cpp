#include "tests/simulation/common.hpp"

namespace tickline::simulation {
namespace {

std::uint64_t join_id_of_only_player(Match& match) {
    const RoomInfo room = match.room().value();
    REQUIRE(room.players.size() == 1);
    return room.players[0].join_id;
}

}  // namespace

TEST_CASE("a change of port or IP address goes unnoticed") {
    const bool new_ip = GENERATE(false, true);
    Match match;
    Actor& actor = match.join({.link = {40ms}});
    match.run_for(2s);
    actor.rebind(new_ip);
    match.run_for(2s);
    CHECK(match.server().channel_stats().migrations.get() == 1);
    CHECK(actor.client().session()->serial == 1);
    CHECK(actor.stats().inputs_late == 0);
    CHECK(actor.stats().corrections == 0);
    CHECK(in_ms(actor.stats().max_gap) < 120);
}

TEST_CASE("after an outage a client is the same player again") {
    const Duration outage = GENERATE(Duration{700ms}, Duration{2s}, Duration{6s}, Duration{30s});
    const auto seed = GENERATE(range(0U, 3U));
    CAPTURE(outage.count(), seed);
    Match match{{.seed = seed, .level = seed == 1 ? "ship" : "arena"}};
    Actor& actor = match.join({.link = {150ms, 20ms, 0.05}});
    match.run_for(2s);
    const std::uint64_t player = join_id_of_only_player(match);

    actor.cut(outage);
    match.run_for(outage);
    CHECK(actor.client().state() == ClientState::reconnecting);
    CHECK_FALSE(actor.client().reason().empty());
    CHECK(actor.frame() != nullptr);
    CHECK(match.run_until([&] { return actor.client().state() == ClientState::joined; }, 2s));
    actor.heal();
    match.converge();
    CHECK(actor.client().state() == ClientState::joined);
    CHECK(join_id_of_only_player(match) == player);
}

TEST_CASE("only a client that was given a limit stops looking for its server") {
    Match match;
    Actor& patient = match.join({.frame_time = 100ms});
    Actor& hasty = match.join({.client = {.server = {}, .patience = 35s}});
    match.run_for(1s);
    const std::uint64_t player = match.room()->players.at(0).join_id;
    const RoomImage image = match.server().host().room(Match::room_name)->image();
    match.server().crash();
    match.run_for(5min);
    CHECK(patient.client().state() == ClientState::reconnecting);
    CHECK(patient.clock() - patient.client().last_heard().value() > 299s);
    CHECK(hasty.client().state() == ClientState::closed);
    CHECK_THAT(hasty.client().reason(), ContainsSubstring("Could not reconnect to server:7777"));
    CHECK_FALSE(hasty.client().ticket().empty());

    match.server().start();
    match.server().host().adopt(image, match.now());
    REQUIRE(match.run_until([&] { return patient.stats().resumes == 1; }, 1s));
    CHECK(match.room()->players.at(0).join_id == player);
}

TEST_CASE("a ticket takes its seat in a new client, until a server has called it void") {
    Match match;
    Actor& first = match.join();
    match.run_for(1s);
    const std::uint64_t player = join_id_of_only_player(match);
    const Bytes ticket = first.client().ticket();
    const ActorOptions heir{.client = {.server = {}, .ticket = {ticket.begin(), ticket.end()}}};
    first.cut(1h);
    first.suspend(1h);

    Actor& second = match.join(heir);
    match.run_for(1s);
    CHECK(join_id_of_only_player(match) == player);
    CHECK(second.client().server_key() == fingerprint_of(match.server().key().public_key));

    match.server().host().kick(Match::room_name, 0, "Out.");
    match.run_for(1s);
    CHECK(second.client().ticket().empty());
    match.join(heir);
    CHECK(join_id_of_only_player(match) != player);
}

TEST_CASE("a first join that meets a crash is tried again") {
    Match match;
    Server& server = match.server();
    Actor& actor = match.add({.link = {60ms}});
    SECTION("after the cookie") {
        REQUIRE(match.run_until([&] { return actor.stats().datagrams_received == 1; }, 1s));
    }
    SECTION("after the handshake") {
        REQUIRE(match.run_until([&] { return actor.stats().datagrams_received == 2; }, 1s));
    }
    server.crash();
    match.run_for(40s);
    CHECK(actor.client().state() == ClientState::connecting);
    CHECK_FALSE(actor.client().reason().empty());
    server.start();
    match.converge(2s);
    CHECK(actor.client().state() == ClientState::joined);
    CHECK(match.room()->players.size() == 1);
}

TEST_CASE("the first snapshots are lost, and then all acks for 5 s") {
    const Duration deaf = GENERATE(Duration{4800ms}, Duration{5s}, Duration{5500ms});
    const Duration heard = GENERATE(Duration{}, Duration{300ms});
    CAPTURE(deaf.count(), heard.count());
    Match match;
    Actor& actor = match.add({.link = {60ms}});
    REQUIRE(match.run_until([&] { return match.room().has_value(); }, 1s));
    actor.down.faults.cut_until = match.now() + 300ms;
    match.run_for(300ms + heard);
    actor.up.faults.cut_until = match.now() + deaf;
    CHECK(measure(match, actor, deaf).snapshots > 0);
    match.converge();
    CHECK(actor.client().state() == ClientState::joined);
    CHECK(match.room()->players.size() == 1);
}

TEST_CASE("a client that sleeps for longer than any history catches up") {
    const std::string level = GENERATE("arena", "ship");
    const Duration sleep = GENERATE(Duration{1500ms}, Duration{4s}, Duration{2min});
    CAPTURE(level, sleep.count());
    Match match{{.level = level}};
    Actor& actor = match.join({.link = {60ms}});
    match.run_for(1s);
    const std::uint64_t player = join_id_of_only_player(match);
    actor.suspend(sleep);
    match.run_for(sleep);
    match.converge(5s);
    CHECK(actor.client().state() == ClientState::joined);
    CHECK(join_id_of_only_player(match) == player);
}

TEST_CASE("a first join whose welcome is lost in a crash gets the seat that it made") {
    Match match;
    Server& server = match.server();
    Actor& actor = match.add({.link = {60ms}});
    REQUIRE(match.run_until([&] { return actor.stats().datagrams_received == 2; }, 1s));
    actor.down.faults.cut_until = match.now() + 1s;
    match.run_for(500ms);
    const std::uint64_t player = join_id_of_only_player(match);
    const RoomImage image = server.host().room(Match::room_name)->image();
    server.start();
    server.host().adopt(image, match.now());
    REQUIRE(actor.client().session() == nullptr);

    REQUIRE(match.run_until([&] { return actor.stats().snapshots != 0; }, 10s));
    CHECK(join_id_of_only_player(match) == player);
    CHECK(actor.client().session()->name == actor.name());
}

TEST_CASE("a resume from a new port replaces an old connection that still lives") {
    Match match;
    Actor& actor = match.join({.link = {60ms}});
    match.run_for(1s);
    const std::uint64_t player = join_id_of_only_player(match);

    // From here on the network eats whatever bears the old connection's id.
    std::vector<std::uint8_t> id;
    actor.up.faults.drop = [&](Bytes datagram) {
        if (id.empty()) id.assign(datagram.begin(), datagram.begin() + 4);
        return std::ranges::equal(datagram.first(4), id);
    };
    actor.rebind();
    REQUIRE(match.run_until([&] { return actor.stats().resumes == 1; }, 1s));
    CHECK(match.server().channel_stats().dropped(Drop::timed_out) == 0);
    match.run_for(7s);
    match.converge();
    CHECK(actor.stats().resumes == 1);
    CHECK(match.server().channel_stats().connections.get() == 1);
    CHECK(join_id_of_only_player(match) == player);
}

TEST_CASE("every counter starts just below its wrap") {
    const unsigned bits = GENERATE(8U, 16U, 24U, 31U, 32U, 40U);
    CAPTURE(bits);
    MatchOptions options;
    options.server.host.first_tick = (Tick{1} << bits) - 100;
    options.server.host.first_epoch = 0xFFFFFFFF;
    options.server.counters = {(std::uint64_t{1} << bits) - 100, 0xFFFF};
    Match match{options};
    Actor& first = match.join({.link = {80ms}});
    match.join({.link = {80ms}});
    match.run_for(4s);
    CHECK(first.client().latest_tick() > (Tick{1} << bits));
    CHECK(first.stats().inputs_late == 0);
    CHECK(in_ms(first.stats().max_gap) < 40);
    match.converge();
}

TEST_CASE("a client joins a room that is a week old") {
    MatchOptions options{.level = GENERATE("arena", "ship")};
    options.server.host.first_tick = Tick{7} * 24 * 3600 * ticks_per_second;
    Match match{options};
    Actor& actor = match.join({.link = {200ms}});
    match.run_for(5s);
    CHECK(actor.stats().inputs_late == 0);
    CHECK(actor.stats().corrections == 0);
    match.converge(1s);
}

TEST_CASE("a client rides out a restart, though the room's ticks then repeat") {
    const bool announced = GENERATE(true, false);
    Match match;
    Actor& actor = match.join({.link = {60ms}});
    match.run_for(1s);
    const std::uint64_t player = join_id_of_only_player(match);
    Server& server = match.server();
    const RoomImage image = server.host().room(Match::room_name)->image();
    match.run_for(1s);

    if (announced) server.host().stop(match.now());
    match.run_for(400ms);
    if (announced) CHECK(actor.client().reason() == "The server is restarting.");
    server.crash();
    match.run_for(8s);
    server.start();
    server.host().adopt(image, match.now());
    REQUIRE(match.run_until([&] { return actor.stats().resumes == 1; }, 400ms));
    match.converge(3s);
    CHECK(join_id_of_only_player(match) == player);
}

TEST_CASE("a server that has forgotten the room says so") {
    Match match;
    Actor& actor = match.join();
    match.run_for(1s);
    match.server().start();
    match.run_for(2s);
    CHECK(actor.client().close_reason() == wire::CloseReason::cannot_resume);
}

TEST_CASE("a move interrupts snapshots for under 100 ms") {
    Match match;
    Server& other = match.add_server({.name = "other:7777"});
    for (int i = 0; i < 8; ++i) match.join({.link = {1ms}, .frame_time = 2ms});
    match.run_for(1s);
    match.move_room(match.server(), other, 10ms);
    match.converge(3s);
    for (const auto& actor : match.actors()) {
        CHECK(actor->stats().resumes == 1);
        CHECK(in_ms(actor->stats().max_gap) < 100);
    }
    CHECK(other.host().stats().clients.get() == 8);
    CHECK(other.channel_stats().passes.get() == 8);
}

TEST_CASE("a redirect to loopback leads a remote client to its server's host") {
    const std::string address = GENERATE(":7853", "127.0.0.1:7853");
    Match match;
    Server& other = match.add_server({.name = "server:7853"});
    Actor& actor = match.join();
    match.run_for(1s);
    other.host().adopt(match.server().host().freeze(Match::room_name, match.now()).value(),
                       match.now());
    match.server().host().hand_over(Match::room_name, {address, other.redirect().key}, match.now());
    Actor& newcomer = match.join();
    match.converge(3s);
    CHECK(actor.stats().resumes == 1);
    CHECK(other.host().stats().clients.get() == 2);
    CHECK(newcomer.client().server_key() == fingerprint_of(match.server().key().public_key));
}

TEST_CASE("a redirect to a server with another key than it names is refused") {
    Match match;
    const Server& other = match.add_server({.name = "other:7777"});
    Actor& actor = match.join();
    match.run_for(1s);
    const Redirect lie{other.name(), match.server().redirect().key};
    match.server().host().hand_over(Match::room_name, lie, match.now());
    match.run_for(1s);
    CHECK(actor.client().state() == ClientState::closed);
    CHECK_THAT(actor.client().reason(), ContainsSubstring("fingerprint"));
    CHECK(other.channel_stats().connections.get() == other.channel_stats().half_open.get());
}

TEST_CASE("servers that send a client to and fro do not keep it for ever") {
    Match match;
    Server& other = match.add_server({.name = "other:7777"});
    match.server().host().hand_over(Match::room_name, other.redirect(), match.now());
    other.host().hand_over(Match::room_name, match.server().redirect(), match.now());
    Actor& actor = match.add();
    match.run_for(8s);
    CHECK_THAT(actor.client().reason(), ContainsSubstring("keep sending"));
}

}  // namespace tickline::simulation
