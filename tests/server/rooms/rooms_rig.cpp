#include "tests/server/rooms/rooms_rig.hpp"

#include "tickline/expect.hpp"
#include "tickline/games.hpp"

namespace tickline::test {
namespace {

struct WalkRules : Walk {
    static InputLayout input() {
        return {{"right", "end_round", "next_level", "fail", "end_room"}};
    }
    static Level read_level(LevelReader& /*reader*/) { return {}; }
    static Stage stage(const Level& /*level*/) { return {.sprites = {{"walker"}}}; }
    static World start(const Level& /*level*/, std::uint32_t /*seed*/) { return {}; }
    static std::string next_level(const Level& level) { return level.next; }
    static void enter_level(World& /*world*/, const Level& /*level*/) {}

    static void step(World& world, const Level& /*level*/, std::span<const PlayerInput> inputs,
                     Events& events) {
        for (const auto& [slot, presence, input] : inputs) {
            auto walker = std::ranges::lower_bound(world.walkers, slot, {}, &Walker::slot);
            const bool known = walker != world.walkers.end() && walker->slot == slot;
            expect(known != (presence == Presence::joining), "a player joins once, and first");
            if (!known) walker = world.walkers.insert(walker, {slot, 0});
            if (input.held(right)) ++walker->x;
            if (input.held(fail)) throw std::runtime_error("tripped");
            if (input.held(end_round)) events.results.push_back({slot, walker->x, true});
            events.round_over |= input.held(end_round);
            events.change_level |= input.held(Button::next_level);
            events.room_over |= input.held(end_room);
            if (presence == Presence::leaving) world.walkers.erase(walker);
        }
    }
    static void pose(const World& world, const Level& /*level*/, Scene& scene) {
        for (const auto& [slot, x] : world.walkers) {
            scene.entities.push_back({.id = slot, .position = {static_cast<float>(x), 0}});
            scene.players.push_back({.slot = slot, .entity = slot, .score = x});
        }
    }
    static void save_view(const World& world, const Level& /*level*/, Slot slot, StateWriter& out) {
        out(std::ranges::find(world.walkers, slot, &Walker::slot)->x);
    }
    static void load_view(World& world, const Level& /*level*/, Slot slot, StateReader& in) {
        in(world.walkers.emplace_back(Walker{slot, 0}).x);
    }
};

struct NewerWalkRules : WalkRules {
    static constexpr std::uint32_t rules_version = 2;
};

}  // namespace

std::shared_ptr<const Level> newer_walk_level(const std::string& next) {
    return std::make_shared<detail::LevelOf<NewerWalkRules>>(Walk::Level{next}, "newer text");
}

std::shared_ptr<const LevelSet> walk_levels() {
    using WalkLevel = detail::LevelOf<WalkRules>;
    auto set = std::make_shared<LevelSet>();
    set->levels["first"] = std::make_shared<WalkLevel>(Walk::Level{"second"}, "first's text");
    set->levels["second"] = std::make_shared<WalkLevel>(Walk::Level{"missing"}, "second's text");
    set->default_name = "first";
    return set;
}

void NotingLink::send_reliable(Bytes message) {
    expect(!closed, "nothing is sent on a closed link");
    const wire::Message& verified = *verify_message(message);
    if (const auto* welcome = verified.body_as_Welcome()) {
        welcomes.emplace_back(welcome->UnPack());
        roster.clear();
    } else if (const auto* close = verified.body_as_Close()) {
        notice.reset(close->UnPack());
    } else if (const auto* changes = verified.body_as_Roster()) {
        const std::unique_ptr<wire::RosterT> unpacked{changes->UnPack()};
        for (const Slot slot : unpacked->left) roster.erase(slot);
        for (const auto& each : unpacked->members)
            roster[each->slot] = {each->name, each->connected};
    }
}

void NotingLink::send_unreliable(Bytes message) {
    expect(!closed, "nothing is sent on a closed link");
    const bool is_view =
        message[0] % 2 == 0 && verify_message(message)->body_as_ExactView() != nullptr;
    ++(is_view ? views : snapshots);
}

std::optional<wire::CloseReason> NotingLink::reason() const {
    return closed && notice ? std::optional{notice->reason} : std::nullopt;
}

RoomsRig::RoomsRig(RoomServiceSettings settings, std::function<void()> refresh_levels,
                   Journal* journal, std::shared_ptr<Occupancy> shared,
                   std::shared_ptr<RoomPlacement> placement)
    : occupancy(std::move(shared)),
      host(std::move(settings), {.levels = walk_levels(),
                                 .entropy = Entropy::from_seed(1),
                                 .journal = journal,
                                 .observer = this,
                                 .occupancy = occupancy,
                                 .placement = std::move(placement),
                                 .refresh_levels = std::move(refresh_levels)}) {}

NotingLink& RoomsRig::join(const Guest& guest) {
    wire::JoinT join;
    join.room = guest.room;
    join.name = guest.name;
    join.level = guest.level;
    join.password = guest.password;
    join.token = guest.token;
    join.ticket = guest.ticket;
    join.retry_key = guest.retry_key;
    join.role = guest.spectator ? wire::Role::spectator : wire::Role::player;
    if (guest.predicts) {
        wire::RulesT& rules = *join.predicts.emplace_back(std::make_unique<wire::RulesT>());
        rules.game = Walk::name;
        rules.version = Walk::rules_version;
    }
    NotingLink& link = links.emplace_back();
    link.address.ip = guest.ip;
    host.on_open(link, encode_message(join), now);
    return link;
}

void RoomsRig::send(NotingLink& link, Input input, Tick ahead, std::uint16_t ticks,
                    std::uint32_t view_hash) {
    wire::InputsT inputs;
    inputs.epoch = link.welcome().epoch;
    inputs.newest_tick = host.room(link.welcome().room)->newest_tick() + ahead;
    inputs.runs.emplace_back(ticks, input.buttons);
    inputs.view_hash = view_hash;
    host.on_unreliable(link, encode_message(inputs), now);
}

void RoomsRig::leave(NotingLink& link) {
    host.on_reliable(link, encode_message(wire::LeaveT{}), now);
}

void RoomsRig::run(Tick ticks) {
    // Each room's deadlines lie a tick apart, give or take a nanosecond of rounding.
    const Time end = now + duration_of(ticks);
    for (Time due = host.advance(now); due <= end + 100ns; due = host.advance(now)) now = due;
    now = std::max(now, end);
}

std::int32_t RoomsRig::score(const NotingLink& link) const {
    return host.room(link.welcome().room)->player(link.welcome().slot)->score;
}

std::size_t RoomsRig::count(RoomEvent::Kind kind) const {
    return static_cast<std::size_t>(std::ranges::count(events, kind, &RoomEvent::kind));
}

}  // namespace tickline::test
