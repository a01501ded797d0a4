// Any messages, in any order, from three clients that have done the handshake.

#include "protocol/snapshot/delta.hpp"
#include "protocol/snapshot/input_message.hpp"
#include "tests/fuzz/message_harness.hpp"

namespace tickline::message_fuzz {
namespace {

struct Guest final : Link {
    void send_reliable(Bytes message) override {
        expect(open && message.size() <= max_server_message_bytes, "a message fits an open link");
        const wire::Message* table = verify_message(message);
        expect(table != nullptr, "the server's messages are well formed");
        if (const wire::Welcome* welcome = table->body_as_Welcome()) {
            epoch = welcome->epoch();
            room = view_of(welcome->room());
            if (const auto* given = welcome->ticket()) ticket.assign(given->begin(), given->end());
        }
    }
    void send_unreliable(Bytes message) override {
        expect(open && message.size() <= max_unreliable_bytes, "a snapshot fits an open link");
    }
    void close() override { expect(std::exchange(open, false), "a link is closed once"); }
    [[nodiscard]] Address peer() const override { return {Ip::v4(192, 0, 2, 1), 1}; }

    bool open = false;
    std::uint32_t epoch = 0;
    std::string room;
    Buffer ticket;
};

Buffer some_join(Choices& choices, const Buffer& ticket) {
    const unsigned bits = choices.take();
    wire::JoinT join;
    join.room = (bits & 1U) != 0 ? "one" : "two";
    join.name = "Ada";
    join.level = level_names[(bits >> 1U) & 1U];
    if ((bits & 4U) != 0) join.role = wire::Role::spectator;
    if ((bits & 8U) != 0) join.ticket = ticket;
    if ((bits & 16U) != 0) join.password = "secret";
    if ((bits & 64U) == 0) join.delta_format = delta_format;
    if ((bits & 32U) != 0) join.max_bytes_per_second = choices.take<std::uint32_t>();
    for (const GameType* game : fuzzed_games().all()) {
        wire::RulesT& rules = *join.predicts.emplace_back(std::make_unique<wire::RulesT>());
        rules.game = game->name;
        rules.version = game->rules_version;
    }
    return encode_message(join);
}

Buffer some_inputs(Choices& choices, const Guest& guest, const RoomService& host) {
    const Room* room = host.room(guest.room);
    const Tick tick = room != nullptr ? room->newest_tick() : 0;
    wire::InputsT inputs;
    inputs.epoch = guest.epoch;
    inputs.newest_tick = tick + choices.take<std::int8_t>();
    inputs.ack_tick = tick - choices.take<std::int8_t>();
    inputs.ack_bits = choices.take();
    inputs.view_hash = choices.take();
    for (unsigned runs = choices.take() % 4; runs > 0; --runs) {
        const std::uint8_t ticks = choices.take();
        inputs.runs.emplace_back(ticks, choices.take());
    }
    return encode_message(inputs);
}

Buffer some_packed_inputs(Choices& choices, const Guest& guest, const RoomService& host) {
    InputMessage inputs;
    read_inputs(some_inputs(choices, guest, host), guest.epoch, 0, inputs);
    std::erase_if(inputs.runs, [](const InputMessage::Run& run) { return run.ticks == 0; });
    snapshot::BitBuffer buffer;
    const Bytes bytes = pack_inputs(inputs, buffer);
    return {bytes.begin(), bytes.end()};
}

Buffer some_message(Choices& choices, const Guest& guest, const RoomService& host) {
    const unsigned kind = choices.take() % 8;
    if (kind == 5) return some_join(choices, guest.ticket);
    if (kind == 6) return encode_message(wire::LeaveT{});
    if (kind < 3) return some_packed_inputs(choices, guest, host);
    if (kind != 7) return some_inputs(choices, guest, host);
    wire::WatchT watch;
    watch.slot = choices.take<std::uint16_t>();
    return encode_message(watch);
}

void fuzz_host(Choices choices) {
    std::array<Guest, 3> guests;
    RoomService host{{}, room_dependencies()};
    Time now{};
    for (int steps = 0; steps < 200 && choices.left(); ++steps) {
        const unsigned action = choices.take();
        Guest& guest = guests[action % guests.size()];
        if (guest.open && action >= 240) {
            guest.open = false;
            host.on_lost(guest, now);
            continue;
        }
        Buffer message = guest.open ? some_message(choices, guest, host)
                                    : some_join(choices, guests[action / 4 % 3].ticket);
        damage(message, choices);
        if (!std::exchange(guest.open, true)) {
            host.on_open(guest, message, now);
        } else if ((action & 16U) != 0) {
            host.on_reliable(guest, message, now);
        } else {
            host.on_unreliable(guest, message, now);
        }
        now += duration_of(action / 32 % 4);
        host.advance(now);
    }
    expect(host.stats().failed_rooms.get() == 0, "no client can make a room fail");
    host.shut_down(now);
    expect(std::ranges::none_of(guests, &Guest::open), "the host knows all its links");
}

}  // namespace
}  // namespace tickline::message_fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace tickline::message_fuzz;
    fuzz_host(Choices{{data, size}});
    return 0;
}
