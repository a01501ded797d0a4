#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "server/rooms/input_buffer.hpp"
#include "server/rooms/journal.hpp"
#include "server/rooms/level_set.hpp"
#include "server/rooms/observer.hpp"
#include "server/rooms/sessions.hpp"
#include "server/rooms/stats.hpp"

namespace tickline {

// What the rooms of one thread share. Scratch buffers used by all of them stay in the cache.
struct RoomContext {
    Journal* journal = nullptr;
    RoomObserver* observer = nullptr;
    std::shared_ptr<const LevelSet> levels;
    Sessions sessions;
    RoomStats stats;
    std::uint32_t next_epoch = 0;

    std::vector<PlayerInput> inputs;
    Events events;
    Scene scene;
    ViewSync::Scratch view_scratch;
};

struct Player {
    Session* session = nullptr;  // Null while the player may resume.
    Presence presence = Presence::joining;
    bool has_ticket = false;  // Or may have. Nothing waits for one who cannot resume.
    std::int32_t score = 0;   // As last posed.
    Tick seated_at = 0;       // The tick that has to be safe before it is first welcomed.
    Tick absent_since = 0;    // By the room's age.
    std::string name_key = {};
    Ip ip = {};  // Of its newest session.
    Seat seat;
    Claim claim;
    Claim address_claim = {};  // Its lost session's, so that a held seat counts against the limit.
    InputBuffer inputs;

    // Before tokens had a name, the name was the subject.
    [[nodiscard]] const std::string& identity() const {
        return seat.subject.empty() ? seat.name : seat.subject;
    }
    void prefetch(Tick input_tick) const {
        tickline::prefetch(this);
        inputs.prefetch(input_tick);
    }
};

// One match: a world, its players and those who watch it.
class Room {
public:
    // How long the seat of an absent player is held.
    static constexpr Tick resume_ticks = 10 * 60 * ticks_per_second;
    // After this much of that, the seat counts against no limit and gives way to a newcomer.
    static constexpr Tick firm_ticks = 32 * ticks_per_second;

    // Holds the image's players for resuming. Throws if the game cannot load its world.
    Room(const RoomImage& image, Occupancy& occupancy, Claim claim, RoomContext& context);

    // The session's request says whether it plays. A player's seat takes effect at the next step,
    // and its welcome waits until no crash can take that step back.
    void admit_spectator(Session& session);
    void admit_player(Session& session, Seat seat, Claim claim);
    [[nodiscard]] Player* holder_of(Bytes ticket) const;
    // `welcomed` is false for another try of a first join.
    void resume(Session& session, Player& player, bool welcomed);
    // `next_step` is when tick() is due.
    void receive(Session& session, const wire::Inputs& inputs, Time next_step, Time now);
    void watch(Session& session, Slot slot);
    void dismiss(Session& session, const CloseNotice& notice);
    void dismiss(Player& player, const CloseNotice& notice);
    void lose(Session& session);

    void dismiss_if(const std::function<std::optional<CloseNotice>(std::string_view subject,
                                                                   const Ip&)>& judge);
    void refuse_unwelcomed(const CloseNotice& notice);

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
    [[nodiscard]] Tick newest_tick() const { return tick_; }
    [[nodiscard]] std::uint32_t rounds() const { return rounds_; }
    [[nodiscard]] bool over() const { return over_; }  // By the game's own word.
    [[nodiscard]] const std::vector<std::unique_ptr<Player>>& players() const { return players_; }
    [[nodiscard]] std::size_t spectators() const;
    [[nodiscard]] Player* player(Slot slot) const;
    [[nodiscard]] std::optional<Slot> free_slot() const;
    // The player who has been away longest, if that is past `firm_ticks`.
    [[nodiscard]] Player* long_absent() const;
    [[nodiscard]] bool abandoned()
        const;                          // It has players, and all of them are away for that long.
    [[nodiscard]] bool stored() const;  // It would come back after a power cut.
    [[nodiscard]] bool has_unwelcomed() const { return !unwelcomed_.empty(); }
    // No join or leave waits for the next step. Only then is there an image.
    [[nodiscard]] bool settled() const;
    [[nodiscard]] RoomImage image() const;

    void report(RoomEvent::Kind kind, std::string detail = {}, const Seat* seat = nullptr) const;

private:
    void attach(Session& session, Player* player, bool at_once);
    void welcome(Session& session);
    [[nodiscard]] bool is_safe(Tick tick) const {
        return !journal_ || journal_->safe_tick() >= tick;
    }
    [[nodiscard]] bool is_long_absent(const Player& player) const;
    void detach(Session& session);
    void start_epoch(Session& session);
    void release(Player& player, const std::string& reason);
    [[nodiscard]] std::vector<std::uint8_t> roster_of(std::span<const Slot> slots) const;

    void prefetch() const;
    void gather_inputs();
    void count_absence(Player& player);
    void welcome_newcomers();
    void remove_leavers();
    void finish_round();
    void change_level();
    void announce_roster();
    void pose();
    void broadcast(Time now);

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
    std::uint32_t rounds_;
    bool over_ = false;
    RoomSpec spec_;
    std::string level_name_;
    Claim claim_;
    Occupancy& occupancy_;
};

}  // namespace tickline
