#include "tests/simulation/harness/custody.hpp"

#include <fmt/format.h>

namespace tickline::simulation {

class Custody::Run final : public RoomJournal {
public:
    Run(Custody& custody, Trail& trail, std::array<std::unique_ptr<RoomJournal>, 2> journals)
        : custody_(custody), trail_(trail), number_(++trail.run), journals_(std::move(journals)) {}

    void on_seat(const Seat& seat) override {
        for (const auto& journal : journals_) journal->on_seat(seat);
    }
    void on_event(const RoomEvent& event) override { journals_[0]->on_event(event); }
    [[nodiscard]] Tick safe_tick() const override { return journals_[0]->safe_tick(); }
    void on_tick(Tick tick, std::span<const PlayerInput> inputs, const Requests& requests,
                 const Simulation& world, const Events& events) override {
        custody_.require(number_ == trail_.run, "a room runs in two places");
        custody_.require(tick == trail_.newest + 1, "a room's ticks do not follow each other");
        trail_.newest = tick;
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
        for (const auto& journal : journals_) journal->on_end(end);
    }

private:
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
    const auto [place, is_new] = trails_.try_emplace(image.spec.id);
    Trail& trail = place->second;
    const bool stays = trail.server == server;
    if (is_new) {
        trail.hashes[image.tick] = hash_bytes(image.world);
    } else {
        ++(stays ? recoveries : moves);
        const Tick lost = trail.newest - image.tick;
        require(lost >= 0 && lost <= (stays ? trail.excused : 0) && image.tick >= trail.arrived,
                fmt::format("a room that reached tick {} on {} goes on from tick {} on {}",
                            trail.newest, trail.server, image.tick, server));
        require(image.tick >= trail.told, "a room has taken back what the feed had told");
        require(trail.hashes[image.tick] == hash_bytes(image.world),
                "a room goes on from a state that it never had");
    }
    if (!stays) trail.arrived = image.tick;
    trail.server = server;
    trail.newest = image.tick;
    trail.excused = -1;  // It cannot start again before its server has stopped.
    return std::make_unique<Run>(*this, trail, std::array{std::move(recorder), std::move(oracle)});
}

void Custody::excuse(const std::string& server, Tick ticks) {
    for (auto& [id, trail] : trails_) {
        if (trail.server == server) trail.excused = std::max(trail.excused, ticks);
    }
}

void Custody::told(std::uint64_t room_id, Tick tick) {
    Trail& trail = trails_.at(room_id);
    trail.told = std::max(trail.told, tick);
}

void Custody::require(bool promise, const std::string& breach) {
    if (!promise && breach_.empty()) breach_ = breach;
}

void Custody::check() const {
    if (!breach_.empty()) throw Violation(breach_);
}

}  // namespace tickline::simulation
