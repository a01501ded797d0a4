#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "protocol/snapshot/input_message.hpp"
#include "server/rooms/journal.hpp"
#include "server/rooms/level_set.hpp"
#include "server/rooms/names.hpp"
#include "server/rooms/observer.hpp"
#include "server/rooms/player.hpp"
#include "server/rooms/sessions.hpp"
#include "server/rooms/stats.hpp"
#include "server/rooms/viewpoints.hpp"

namespace tickline {

// What the rooms of one thread share. Scratch buffers used by all of them stay in the cache.
struct RoomContext {
    Journal* journal = nullptr;
    RoomObserver* observer = nullptr;
    ReplayNamer name_replay;
    std::shared_ptr<const LevelSet> levels;
    Sessions sessions;
    RoomStats stats;
    std::uint32_t next_epoch = 0;

    InputMessage received_inputs;
    std::vector<PlayerInput> inputs;
    Requests requests;
    Events events;
    Scene scene;
    std::vector<Widget> widgets;
    ViewSync::Scratch view_scratch;
};

// One match: a world, its players and those who watch it.
class Room {
public:
    // How long the seat of an absent player is held.
    static constexpr Tick resume_ticks = 10 * 60 * ticks_per_second;
    // After this much of that, the seat counts against no limit and gives way to a newcomer.
    static constexpr Tick firm_ticks = 32 * ticks_per_second;
    static constexpr Tick countdown_ticks = 3 * ticks_per_second;

    // Holds the image's players for resuming. Throws if the game cannot load its world.
    Room(const RoomImage& image, Occupancy& occupancy, Claim claim, RoomContext& context);

    // The session's request says whether it plays. A player's seat takes effect at the next step,
    // and its welcome waits until no crash can take that step back.
    void admit_spectator(Session& session);
    void admit_player(Session& session, Seat seat, Claim claim, std::string_view asked_name);
    [[nodiscard]] Player* holder_of(Bytes ticket) const;
    // `welcomed` is false for another try of a first join.
    void resume(Session& session, Player& player, bool welcomed);
    // `next_step` is when tick() is due.
    void receive_inputs(Session& session, Bytes message, Time next_step, Time now);
    void receive(Session& session, const wire::Command& command);
    void receive(Session& session, const wire::Chat& chat, Time now);
    void receive(Session& session, const wire::PartyRequest& request, Time now);
    void watch(Session& session, Slot slot);
    void leave(Session& session);
    void detach(Session& session);  // Lets go of it, and leaves its link open.
    void dismiss(Session& session, const CloseNotice& notice);
    void dismiss(Player& player, const CloseNotice& notice);
    void lose(Session& session, const CloseNotice* notice = nullptr);  // Its seat is held.
    void disconnect_all(const CloseNotice& notice);

    void dismiss_if(const std::function<std::optional<CloseNotice>(std::string_view subject,
                                                                   const Ip&)>& judge);
    void refuse_unwelcomed(const CloseNotice& notice);

    // In a cluster: where clients turn if this server is lost, and the term that welcomes carry.
    void set_standby(std::optional<Redirect> standby);
    void set_term(std::uint64_t term) { term_ = term; }

    // Lets a tick go by without a step if nobody is connected, but for one in each second. That
    // spares both the processor and the absent. False if tick() is due.
    bool rest();
    // Steps once and sends the result. Whatever the game throws passes through.
    void tick(Time now);
    // The last call: tells every client and the journal.
    void end(RoomEnd end, const CloseNotice& notice);

    [[nodiscard]] const RoomSpec& spec() const { return spec_; }
    [[nodiscard]] const std::string& level_name() const { return level_name_; }
    [[nodiscard]] const Simulation& world() const { return *world_; }
    [[nodiscard]] const Seats& seats() const { return seats_; }
    [[nodiscard]] const Party& party() const { return party_; }
    [[nodiscard]] Tick newest_tick() const { return tick_; }
    [[nodiscard]] std::uint32_t rounds() const { return rounds_; }
    [[nodiscard]] bool over() const { return over_; }  // By the game's own word.
    [[nodiscard]] const std::vector<std::unique_ptr<Player>>& players() const { return players_; }
    [[nodiscard]] std::size_t spectators() const;
    [[nodiscard]] Player* player(Slot slot) const;
    [[nodiscard]] std::optional<Slot> free_slot() const;
    [[nodiscard]] Player* last_bot() const;
    [[nodiscard]] std::string name_for(const std::string& wish, NameLimit limit) const;
    // The seat in which this newcomer was when it last played, if it is still out of the game
    // there.
    [[nodiscard]] Player* fallen_seat_of(const Session& session) const;
    [[nodiscard]] bool has_removed(const Session& session) const;  // By its host's word.
    // The player who has been away longest, if that is past `firm_ticks`.
    [[nodiscard]] Player* long_absent() const;
    [[nodiscard]] bool abandoned()
        const;                          // It has players, and all of them are away for that long.
    [[nodiscard]] bool stored() const;  // It would come back after a power cut.
    [[nodiscard]] bool has_unwelcomed() const { return !unwelcomed_.empty(); }
    // No join or leave waits for the next step. Only then is there an image.
    [[nodiscard]] bool settled() const;
    [[nodiscard]] RoomImage image() const;

    void report(RoomEvent::Kind kind, std::string detail = {},
                const Player* player = nullptr) const;

private:
    // Someone whom the host has removed. No names stand for any.
    struct Removed {
        std::string subject;
        Ip ip;
        std::vector<std::string> name_keys;
    };

    // room.cpp
    Player& add_player(Seat seat);
    void attach(Session& session, Player* player, bool at_once);
    void welcome(Session& session);
    [[nodiscard]] bool is_safe(Tick tick) const {
        return !journal_ || journal_->safe_tick() >= tick;
    }
    [[nodiscard]] bool is_long_absent(const Player& player) const;
    void start_epoch(Session& session);
    void start_epochs();
    void hold_seat(Player& player);
    void release(Player& player, const std::string& reason);
    [[nodiscard]] std::vector<std::uint8_t> whole_roster() const;
    [[nodiscard]] std::vector<std::uint8_t> roster_of(std::span<const Slot> slots) const;

    // room_tick.cpp
    void prefetch() const;
    void gather_inputs();
    void count_absence(Player& player);
    void take_command(Player& player);
    void follow_step();
    void welcome_newcomers();
    void remove_leavers();
    void announce_roster();
    void pose();
    void broadcast(Time now);
    void sync_view(Session& session, bool link_has_room);
    [[nodiscard]] Viewer viewer_of(const Session& session) const;
    [[nodiscard]] Viewpoints::Share& share_for(Viewer viewer);

    // room_bots.cpp
    void fill_seats();
    void let_bots_think();

    // room_levels.cpp
    void upgrade_world();
    void change_level();
    [[nodiscard]] std::string enter_new_world(const std::string& level_name, Events& first_step);
    void restart();

    // room_party.cpp
    [[nodiscard]] std::string obey_host(const wire::PartyRequest& request);
    [[nodiscard]] std::string pick_level(std::string_view name);
    [[nodiscard]] std::string remove(std::string_view name);
    void tend_party();
    void pass_on_host_role();
    void send_party(const Session& session) const;

    // room_text.cpp
    void tell_remarks(const Events& events) const;
    void tell_results(const RoomEvent& round) const;
    void tell_everyone(const std::string& notice) const;
    void send_widgets(Session& session, const Scene& shown);

    RoomContext& context_;
    std::unique_ptr<Simulation> world_;
    std::unique_ptr<RoomJournal> journal_;
    Tick tick_;
    Tick age_ = 0;  // Ticks gone by in this run, with a step or without.
    std::vector<std::unique_ptr<Player>> players_;  // By ascending slot.
    std::vector<Session*> audience_;                // Connected players and spectators.
    std::vector<Session*> unwelcomed_;
    std::vector<Slot> roster_changes_;
    SnapshotSource snapshots_;
    Viewpoints viewpoints_;  // In place of `snapshots_`, for a game that has secrets.
    Seats seats_;  // As of the last step, so that a join or a query runs none of the game's code.
    Phase phase_ = Phase::playing;
    Party party_;
    Party told_party_;
    std::optional<std::string> restart_on_;  // A level's name. It waits for the bots to leave.
    bool restart_starts_ = false;            // It also ends the gathering.
    std::vector<Removed> removed_;
    channel::Budget chat_pace_;
    std::size_t bots_ = 0;
    std::uint32_t rounds_;
    bool over_ = false;
    RoomSpec spec_;
    std::string level_name_;
    std::optional<Redirect> standby_;
    std::uint64_t term_ = 0;
    Claim claim_;
    Occupancy& occupancy_;
};

}  // namespace tickline
