#include "tests/simulation/harness/custody.hpp"

#include <fmt/format.h>

#include "server/journal/feed.hpp"
#include "server/journal/room_buffer.hpp"

namespace tickline::simulation {

class Custody::Run final : public RoomJournal {
public:
    Run(Custody& custody, Trail& trail, std::array<std::unique_ptr<RoomJournal>, 2> journals)
        : custody_(custody), trail_(trail), number_(++trail.run), journals_(std::move(journals)) {}

    void on_seat(const Seat& seat) override {
        for (const auto& journal : journals_) journal->on_seat(seat);
    }
    void on_event(const RoomEvent& event) override {
        journals_[0]->on_event(event);
        if (!event.is_for_feed()) return;
        const bool waits_for_step = event.kind != RoomEvent::Kind::room_opened;
        const Fact fact{trail_.newest + (waits_for_step ? 1 : 0), is_stale()};
        if (!is_stale() || !trail_.facts.contains(feed_id(event)))
            trail_.facts[feed_id(event)] = fact;
    }
    [[nodiscard]] Tick safe_tick() const override { return journals_[0]->safe_tick(); }
    void on_tick(Tick tick, std::span<const PlayerInput> inputs, const Requests& requests,
                 const Simulation& world, const Events& events) override {
        custody_.require(!is_stale(), "a room runs in two places");
        custody_.require(trail_.holder.empty() || custody_.newest_named_[trail_.name] == &trail_,
                         "two rooms have one name");
        custody_.require(trail_.holder.empty() || trail_.holder == trail_.server,
                         "a room steps although etcd names another holder");
        custody_.require(tick == trail_.newest + 1, "a room's ticks do not follow each other");
        trail_.newest = tick;
        if (is_milestone(inputs, events)) await_standby();
        if (trail_.guarded) trail_.guarded_to = tick;
        if (trail_.guarded && tick > trail_.milestone + takeover_loss) trail_.relayed_to.reset();
        note(world);
        for (const auto& journal : journals_)
            journal->on_tick(tick, inputs, requests, world, events);
    }
    void on_level(const std::string& level_name, const Simulation& world) override {
        note(world);
        for (const auto& journal : journals_) journal->on_level(level_name, world);
    }
    void on_restart(const std::string& level_name, const Simulation& world) override {
        note(world);
        for (const auto& journal : journals_) journal->on_restart(level_name, world);
    }
    void on_party(const Party& party) override { journals_[0]->on_party(party); }
    void on_end(RoomEnd end) override {
        if (!is_stale() && end == RoomEnd::closed) {
            trail_.closed = true;
            await_standby();
        }
        for (const auto& journal : journals_) journal->on_end(end);
    }

private:
    [[nodiscard]] bool is_stale() const { return number_ != trail_.run; }
    void await_standby() {
        trail_.milestone = trail_.newest;
        trail_.relayed_to = trail_.relayed_to.value_or(trail_.newest - takeover_loss);
    }
    void note(const Simulation& world) {
        StateWriter state;
        world.save(state);
        trail_.hashes[trail_.newest] = hash_bytes(state.bytes());
    }

    Custody& custody_;
    Trail& trail_;
    std::uint64_t number_;
    std::array<std::unique_ptr<RoomJournal>, 2> journals_;
};

std::unique_ptr<RoomJournal> Custody::open(const std::string& server, const RoomImage& image,
                                           std::unique_ptr<RoomJournal> recorder,
                                           std::unique_ptr<RoomJournal> oracle) {
    Trail& trail = trails[image.spec.id];
    if (trail.run == 0) {
        trail.hashes[image.tick] = hash_bytes(image.world);
    } else {
        check_going_on(trail, server, image);
    }
    for (auto& [id, fact] : trail.facts) fact.undone = fact.undone || fact.true_from > image.tick;
    if (trail.server != server) trail.arrived = image.tick;
    trail.name = image.spec.name;
    trail.server = server;
    trail.newest = trail.guarded_to = trail.milestone = image.tick;
    trail.relayed_to = image.tick;
    trail.excused = -1;  // It cannot start again before its server has stopped.
    trail.closed = trail.guarded = false;
    newest_named_[trail.name] = &trail;
    return std::make_unique<Run>(*this, trail, std::array{std::move(recorder), std::move(oracle)});
}

void Custody::check_going_on(Trail& trail, const std::string& server, const RoomImage& image) {
    const bool clustered = !trail.holder.empty();
    Tick earliest = trail.newest;
    if (trail.server == server) {
        ++recoveries;
        require(trail.excused >= 0, "a room starts again on a server that has not stopped");
        earliest = (clustered ? trail.relayed_to.value_or(earliest) : earliest) - trail.excused;
    } else if (!clustered || (trail.yielded && trail.excused < 0)) {
        ++moves;
    } else {
        ++takeovers;
        if (trail.guarded_to == trail.newest && trail.newest != trail.arrived) ++guarded_takeovers;
        earliest = trail.guarded_to - takeover_loss;
    }
    require(image.tick <= trail.newest && image.tick >= std::max(earliest, trail.arrived),
            fmt::format("a room that reached tick {} on {} goes on from tick {} on {}",
                        trail.newest, trail.server, image.tick, server));
    require(image.tick >= trail.told, "a room has taken back what was told");
    require(trail.hashes[image.tick] == hash_bytes(image.world),
            "a room goes on from a state that it never had");
}

void Custody::excuse(const std::string& server, Tick ticks) {
    for (auto& [id, trail] : trails) {
        if (trail.server == server) trail.excused = std::max(trail.excused, ticks);
    }
}

// Recovery makes up the last events of a room that it cannot bring back.
void Custody::told(std::uint64_t room_id, const std::string& event_id, Tick tick) {
    Trail& trail = trails.at(room_id);
    if (const auto known = trail.facts.find(event_id); known != trail.facts.end()) {
        const Fact& fact = known->second;
        if (fact.undone) {
            require(false, event_id + " is told although the room has gone on without it");
        }
        tick = fact.true_from;
    }
    trail.told = std::max(trail.told.value_or(tick), tick);
}

void Custody::require(bool promise, std::string_view breach) {
    if (!promise && breach_.empty()) breach_ = breach;
}

void Custody::check() const {
    if (!breach_.empty()) throw Violation(breach_);
}

}  // namespace tickline::simulation
