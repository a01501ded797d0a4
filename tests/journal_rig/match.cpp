#include "tests/journal_rig/match.hpp"

#include <algorithm>
#include <utility>

namespace tickline::test {
namespace {

std::uint64_t digest_of(const RoomImage& image) {
    std::vector<std::uint8_t> bytes = pack(image.spec.name, image.spec.id, image.level_name,
                                           image.level->text(), image.rounds, image.world);
    for (const Seat& seat : image.seats) Packer{bytes}(seat.slot, seat.name, seat.join_id);
    return hash_bytes(bytes);
}

}  // namespace

RoomImage new_room(const std::string& name, std::uint64_t id) {
    RoomImage image;
    image.spec = {.name = name, .id = id, .seed = static_cast<std::uint32_t>(id)};
    image.level_name = "calm";
    image.level = drift_level(0);
    StateWriter state;
    image.level->start(image.spec.seed)->save(state);
    image.world.assign(state.bytes().begin(), state.bytes().end());
    return image;
}

DriftRoom::DriftRoom(Journal& journal, const RoomImage& image)
    : room_(image),
      world_(image.level->start(image.spec.seed)),
      journal_(journal.open(image)),
      random_(image.spec.seed + static_cast<std::uint32_t>(image.tick)) {
    if (!world_->load(image.world)) throw std::runtime_error("the image's world does not load");
    for (const Seat& seat : image.seats) inputs_.push_back({.slot = seat.slot});
    journal_->on_event({RoomEvent::Kind::room_adopted, image.spec.name, image.spec.id});
    remember();
}

Tick DriftRoom::safe_tick() const {
    return journal_->safe_tick();
}

void DriftRoom::join(Slot slot, const std::string& name) {
    Seat seat{.slot = slot, .name = name, .join_id = random_()};
    std::ranges::copy(name.substr(0, seat.ticket_hash.size()), seat.ticket_hash.begin());
    room_.seats.insert(std::ranges::lower_bound(room_.seats, slot, {}, &Seat::slot), seat);
    inputs_.insert(std::ranges::lower_bound(inputs_, slot, {}, &PlayerInput::slot),
                   {slot, Presence::joining});
}

void DriftRoom::leave(Slot slot) {
    std::ranges::find(inputs_, slot, &PlayerInput::slot)->presence = Presence::leaving;
}

void DriftRoom::churn() {
    if (random_() % 200 == 0) press(DriftButton::end_round);
    if (random_() % 100 == 0) press(DriftButton::change_level);
    if (random_() % 20 != 0) return;
    const auto slot = static_cast<Slot>(random_() % 6);
    const auto player = std::ranges::find(inputs_, slot, &PlayerInput::slot);
    if (player == inputs_.end()) {
        join(slot, "guest " + std::to_string(room_.tick));
    } else if (player->presence == Presence::playing) {
        leave(slot);
    }
}

void DriftRoom::tick() {
    if (churns) churn();
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
        Input& input = inputs_[i].input;
        if (inputs_[i].presence == Presence::joining) journal_->on_seat(room_.seats[i]);
        if (inputs_[i].presence != Presence::playing) {
            const bool joins = inputs_[i].presence == Presence::joining;
            report(joins ? RoomEvent::Kind::joined : RoomEvent::Kind::left, room_.seats[i]);
        }
        if (random_() % 10 == 0) {
            input.buttons = static_cast<std::uint16_t>(random_());
            input.axes[0] = static_cast<std::int16_t>(random_());
        }
        input.buttons = static_cast<std::uint16_t>((input.buttons & 3) | pressed_.buttons);
    }
    pressed_ = {};
    world_->step(inputs_, events_);
    if (events_.round_over) report(RoomEvent::Kind::round_over);
    journal_->on_tick(++room_.tick, inputs_, {}, *world_, events_);

    for (std::size_t i = inputs_.size(); i-- > 0;) {
        if (std::exchange(inputs_[i].presence, Presence::playing) != Presence::leaving) continue;
        inputs_.erase(inputs_.begin() + static_cast<std::ptrdiff_t>(i));
        room_.seats.erase(room_.seats.begin() + static_cast<std::ptrdiff_t>(i));
    }
    if (events_.round_over) ++room_.rounds;
    if (events_.change_level) {
        const auto wind = static_cast<int>(1 + (random_() % 3));
        room_.level = drift_level(wind);
        room_.level_name = "wind " + std::to_string(wind);
        world_->enter_level(*room_.level);
        journal_->on_level(room_.level_name, *world_);
    }
    remember();
}

void DriftRoom::end(RoomEnd end) {
    if (!journal_) return;
    if (end == RoomEnd::closed) {
        for (const Seat& seat : room_.seats) report(RoomEvent::Kind::left, seat);
        report(RoomEvent::Kind::room_closed);
    }
    std::exchange(journal_, nullptr)->on_end(end);
}

void DriftRoom::report(RoomEvent::Kind kind, const Seat& seat) const {
    if (!reports) return;
    journal_->on_event({.kind = kind,
                        .room = room_.spec.name,
                        .room_id = room_.spec.id,
                        .tick = room_.tick + 1,
                        .player = seat.name,
                        .join_id = seat.join_id,
                        .round = room_.rounds + 1});
}

RoomImage DriftRoom::image() const {
    RoomImage image = room_;
    StateWriter state;
    world_->save(state);
    image.world.assign(state.bytes().begin(), state.bytes().end());
    return image;
}

void DriftRoom::remember() {
    if (remembers) past_[room_.tick] = digest_of(image());
}

bool DriftRoom::has_been(const RoomImage& image) const {
    const auto then = past_.find(image.tick);
    return then != past_.end() && then->second == digest_of(image);
}

DriftServer::DriftServer(FakeDisk& its_disk, Retention retention, const Games& games)
    : disk(its_disk), store(its_disk, games, retention) {}

DriftRoom& DriftServer::open(const RoomImage& image) {
    return rooms.emplace_back(store.writer.intake(), image);
}

DriftRoom& DriftServer::open(const std::string& name, Slot players) {
    DriftRoom& room = open(new_room(name, hash_bytes(pack(name, rooms.size()))));
    for (Slot slot = 0; slot < players; ++slot) room.join(slot, "player " + std::to_string(slot));
    return room;
}

void DriftServer::adopt_all() {
    for (const RoomImage& image : store.recovered.rooms) open(image);
}

void DriftServer::run(Tick ticks) {
    for (Tick tick = 0; tick < ticks && !disk.dead(); ++tick) {
        const auto second = now.time_since_epoch() / std::chrono::seconds{1};
        now += tick_duration;
        disk.clock += (now.time_since_epoch() / std::chrono::seconds{1}) - second;
        for (DriftRoom& room : rooms) {
            if (!room.ended()) room.tick();
        }
        if (!disk_hangs) store.run(now);
    }
}

void DriftServer::stop(RoomEnd end) {
    for (DriftRoom& room : rooms) room.end(end);
    store.stop(now);
}

std::vector<std::uint8_t> record(const std::function<void(DriftServer&, DriftRoom&)>& play,
                                 Slot players) {
    FakeDisk disk;
    DriftServer server{disk};
    DriftRoom& room = server.open("match", players);
    room.remembers = false;
    play(server, room);
    server.stop(RoomEnd::closed);
    return disk.bytes(disk.paths(".tlr").at(0));
}

}  // namespace tickline::test
