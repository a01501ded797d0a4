#include "tests/simulation/harness/cluster_rig.hpp"

#include <fmt/format.h>

namespace tickline::simulation {
namespace {

using namespace std::chrono_literals;

constexpr Duration look_interval = 20ms;
constexpr Duration convalescence = 1500ms;  // To link again, and replace a standby that was silent.
constexpr Duration copying_time = 200ms;
constexpr Duration patience = 20s;

}  // namespace

ClusterRig::ClusterRig(Match& match, std::size_t size) : fleet(match), etcd(match), match_(match) {
    etcd.on_change = [this](const RegistryRequest::Entry& change) { on_record(change); };
    for (std::size_t index = 0; index < size; ++index) {
        Server& server = index == 0
                             ? match.server()
                             : match.add_server({.name = fmt::format("server{}:7777", index)});
        server.clock.set(match.now(), match.now() + (match.random().next() * 1ms), 0);
        auto made = std::make_unique<MemberMachine>(fleet, server, etcd);
        MemberMachine& machine = *members.emplace_back(made.get());
        fleet.machines.push_back(std::move(made));
        machine.on_stop = [this, &machine](Machine::Death death) { on_stop(machine, death); };
    }
    for (MemberMachine* machine : members) machine->start();
    keep_looking();
    await([this] { return unsettled(); });
    match.run_for(2 * Peers::beat_interval);  // Now each hears that the others serve.
}

Actor& ClusterRig::add(const MemberMachine& door, const std::string& room) {
    return match_.add({.client = {.server = door.server.name(), .room = room},
                       .predicts = false,
                       .draws = false,
                       .frame_time = 2 * tick_duration});
}

Actor& ClusterRig::join(const MemberMachine& door, const std::string& room) {
    Actor& actor = add(door, room);
    await(
        [&] { return actor.stats().inputs_on_time != 0 ? "" : actor.name() + " does not get in"; });
    return actor;
}

void ClusterRig::close_room(const std::string& room, MemberMachine& machine) {
    if (!machine.has(room) || !machine.server.host().close_room(room, "It is closed.")) return;
    for (const auto& actor : match_.actors()) {
        if (actor->room() == room) sent_away_.insert(actor.get());
    }
}

MemberMachine* ClusterRig::member(const MemberId& id) const {
    const auto found = std::ranges::find(members, id, &MemberMachine::id);
    return found != members.end() && !gone_.contains(id) ? *found : nullptr;
}

MemberMachine* ClusterRig::holder_of(const std::string& room) const {
    const auto found = rooms_.find(room_key(room));
    return found != rooms_.end() ? member(found->second.record.holder) : nullptr;
}

MemberMachine* ClusterRig::standby_of(const std::string& room) const {
    const auto found = rooms_.find(room_key(room));
    return found != rooms_.end() ? member(found->second.record.standby) : nullptr;
}

bool ClusterRig::is_steady(const MemberMachine* machine) const {
    return machine != nullptr && machine->serving() &&
           match_.now() >= machine->shaken_until + convalescence;
}

// By the faults alone, whatever the members make of them. Only a new standby needs etcd.
bool ClusterRig::is_guarded(const Recorded& room, const Custody::Trail& trail) const {
    const MemberMachine* holder = member(room.record.holder);
    const MemberMachine* standby = member(room.record.standby);
    if (!is_steady(holder) || !is_steady(standby) || trail.server != holder->server.name()) {
        return false;
    }
    const Time etcd_trouble = std::max({etcd.down_until(), holder->etcd_path.troubled_until(),
                                        standby->etcd_path.troubled_until()});
    return trail.guarded || (match_.now() >= etcd_trouble + convalescence &&
                             match_.now() >= room.written + copying_time &&
                             trail.newest >= trail.arrived + (copying_time / tick_duration));
}

bool ClusterRig::all_guarded() {
    look();
    const auto guarded = [&](const auto& entry) {
        return fleet.custody.trails[entry.second.record.id].guarded;
    };
    return std::ranges::all_of(rooms_, guarded) &&
           std::ranges::all_of(members, [&](const auto* machine) { return is_steady(machine); });
}

void ClusterRig::look() {
    for (const auto& [key, room] : rooms_) {
        Custody::Trail& trail = fleet.custody.trails[room.record.id];
        trail.guarded = is_guarded(room, trail);
    }
    for (const MemberMachine* machine : members) {
        if (!machine->server.running()) continue;
        for (const std::string& name : machine->server.host().room_names()) {
            const Room& room = *machine->server.host().room(name);
            for (const auto& player : room.players()) {
                if (player->session == nullptr || !player->session->welcomed) continue;
                if (!welcomed_.insert(player->seat.join_id).second) continue;
                const RoomEvent joined{
                    .kind = RoomEvent::Kind::joined, .room = {}, .join_id = player->seat.join_id};
                fleet.custody.told(room.spec().id, feed_id(joined), player->seated_at);
            }
        }
    }
}

void ClusterRig::keep_looking() {
    look();
    match_.at(match_.now() + look_interval, [this] { keep_looking(); });
}

void ClusterRig::on_record(const RegistryRequest::Entry& change) {
    if (change.key.starts_with(members_prefix)) entered_[change.key] = match_.now();
    if (!change.key.starts_with(rooms_prefix)) return;
    if (!change.value) {
        fleet.log("etcd: " + change.key + " is struck off");
        rooms_.erase(change.key);
        return;
    }
    const RoomRecord record = RoomRecord::parse(*change.value);
    Recorded& room = rooms_[change.key];
    const RoomRecord old = std::exchange(room.record, record);
    MemberMachine* holder = member(record.holder);
    const auto name_of = [](const MemberMachine* machine) {
        return machine != nullptr ? machine->server.name() : "nobody";
    };
    fleet.log(fmt::format("etcd: room {} ({}) is with {} in term {}, and {} stands by", record.name,
                          id_text(record.id), name_of(holder), record.term,
                          name_of(member(record.standby))));
    Custody::Trail& trail = fleet.custody.trails[record.id];
    trail.holder = name_of(holder);
    trail.guarded = false;
    const Time old_written = std::exchange(room.written, match_.now());
    if (old.id != record.id || old.term != record.term) {
        room.won = match_.now();
        forfeited_.erase(record.id);
        room.folder_lost = holder == nullptr ||
                           (!holder->server.running() &&
                            (trail.closed || holder->disk_was_full_since(match_.now() - patience)));
    }
    judge(room, nullptr);
    if (old.id != record.id || old.holder == record.holder) return;
    const std::string old_holder = member_key(old.holder);
    trail.yielded = etcd.has(old_holder) && entered_[old_holder] < old_written;
    if (holder != nullptr && on_new_holder) on_new_holder(*holder, record.name);
}

// A takeover goes ahead on a full disk, and that of a room that has closed stages nothing. Either
// may leave the room in no folder.
void ClusterRig::on_stop(const MemberMachine& machine, Machine::Death death) {
    look();
    const bool loses_disk = death == Machine::Death::lost_disk;
    fleet.log(machine.server.name() + " stops");
    if (loses_disk) write_off_events(machine);
    for (auto& [key, room] : rooms_) {
        const RoomRecord& record = room.record;
        if (record.holder != machine.id() && record.standby != machine.id()) continue;
        Custody::Trail& trail = fleet.custody.trails[record.id];
        trail.guarded = false;
        if (record.holder == machine.id()) {
            if (loses_disk) lost_with_disk_.insert(record.id);
            room.folder_lost = room.folder_lost || loses_disk || !trail.told ||
                               machine.disk_was_full_since(room.won) ||
                               (trail.closed && trail.server != trail.holder);
        }
        judge(room, &machine);
    }
    if (loses_disk) gone_.insert(machine.id());
}

void ClusterRig::judge(Recorded& room, const MemberMachine* stopping) {
    const MemberMachine* standby = member(room.record.standby);
    const bool has_heir =
        standby != nullptr && standby != stopping && standby->could_take_over(room.record);
    if (room.folder_lost && !has_heir) forfeited_.insert(room.record.id);
}

// An event of a room that had no standby reaches the other feeds only after it has been told.
void ClusterRig::write_off_events(const MemberMachine& machine) {
    const std::set<std::string>& here = fleet.backend.ids_at(machine.server.name());
    for (const auto& [room_id, trail] : fleet.custody.trails) {
        if (trail.guarded && is_steady(&machine)) continue;
        for (const auto& [id, fact] : trail.facts) {
            if (here.contains(id) && fleet.backend.feeds_with(id) == 1) written_off_.insert(id);
        }
    }
}

bool ClusterRig::runs(std::uint64_t room_id) const {
    const Custody::Trail& trail = fleet.custody.trails.at(room_id);
    return std::ranges::any_of(members, [&](const MemberMachine* machine) {
        return machine->server.name() == trail.holder && machine->has(trail.name) &&
               machine->server.host().room(trail.name)->spec().id == room_id;
    });
}

void ClusterRig::await(const std::function<std::string()>& fault) {
    const Time end = match_.now() + patience;
    for (std::string found = fault(); !found.empty(); found = fault()) {
        if (match_.now() >= end) throw Violation("the cluster does not heal: " + found);
        match_.run_for(2 * look_interval);
    }
}

std::string ClusterRig::unsettled() {
    for (const MemberMachine* machine : members) {
        if (!machine->serving()) return machine->server.name() + " does not serve";
        const ClusterStats& stats = machine->stats();
        if (stats.members.get() != members.size())
            return machine->server.name() + " misses a member";
        if (stats.rooms_without_standby.get() != 0) return "a standby does not confirm";
    }
    std::set<std::string> forsaken;
    for (const auto& [key, room] : rooms_) {
        const RoomRecord& record = room.record;
        if (runs(record.id)) {
            if (member(record.standby) == nullptr) return record.name + " has no standby";
        } else if (forfeited_.contains(record.id)) {
            forsaken.insert(record.name);
        }
    }
    for (const auto& [id, trail] : fleet.custody.trails) {
        if (!trail.told || trail.closed || runs(id)) continue;
        if (!forfeited_.contains(id)) return "room " + trail.name + " is lost";
        forsaken.insert(trail.name);
    }
    for (const auto& actor : match_.actors()) {
        if (forsaken.contains(actor->room())) {
            sent_away_.insert(actor.get());
            actor->client().leave(actor->clock());
        }
        const ClientState state = actor->client().state();
        if (state == ClientState::joined || state == ClientState::closed) continue;
        return actor->name() + " is not connected. " + actor->client().reason();
    }
    return {};
}

// A first join may be lost to the storm. Whoever got in has to be there still.
void ClusterRig::check_players() {
    for (const auto& actor : match_.actors()) {
        const Client& client = actor->client();
        if (client.state() != ClientState::closed || client.session() == nullptr ||
            client.close_reason() == wire::CloseReason::left || sent_away_.contains(actor.get())) {
            continue;
        }
        // It has met a stranger's key at every address that it knows.
        if (client.close_reason() || gone_.empty()) {
            throw Violation(actor->name() + " was lost. " + client.reason());
        }
        ++stranded_players;
    }
}

void ClusterRig::settle() {
    for (MemberMachine* machine : members) {
        OwnClock& clock = machine->server.clock;
        clock.set(match_.now(), clock.at(match_.now()), 0);
        machine->heal();
        machine->undrain();
    }
    await([this] { return unsettled(); });
    match_.converge();
    check_players();
}

std::string ClusterRig::unfinished() {
    for (const auto& [key, room] : rooms_) {
        if (runs(room.record.id)) close_room(room.record.name, *member(room.record.holder));
        if (!forfeited_.contains(room.record.id)) return "etcd keeps room " + room.record.name;
    }
    for (const auto& [room_id, trail] : fleet.custody.trails) {
        const bool is_owed = trail.told && !forfeited_.contains(room_id);
        if (is_owed && !trail.closed) return "room " + trail.name + " is lost";
        for (const auto& [id, fact] : trail.facts) {
            const std::size_t feeds = fleet.backend.feeds_with(id);
            const bool may_lack = !is_owed || fact.undone || written_off_.contains(id);
            if (feeds == members.size() || (feeds == 0 && may_lack)) continue;
            return fmt::format("{} is in {} of {} feeds", id, feeds, members.size());
        }
    }
    return {};
}

void ClusterRig::finish() {
    for (const auto& actor : match_.actors()) {
        if (actor->client().state() != ClientState::joined) actor->client().leave(actor->clock());
    }
    await([this] { return unfinished(); });
    fleet.custody.check();
    lost_folders = lost_with_disk_.size();
    for (MemberMachine* machine : members) machine->verify_recordings();
    for (const auto& [id, trail] : fleet.custody.trails) {
        if (trail.told && !trail.closed)
            ++(lost_with_disk_.contains(id) ? lost_rooms : unstored_rooms);
    }
    for (const std::string& id : written_off_) {
        if (fleet.backend.feeds_with(id) == 0) ++lost_events;
    }
}

}  // namespace tickline::simulation
