#pragma once

#include <limits>
#include <map>

#include "protocol/channel/keys.hpp"
#include "protocol/service.hpp"
#include "server/rooms/bans.hpp"
#include "server/rooms/password_pace.hpp"
#include "server/rooms/room.hpp"
#include "server/rooms/room_service_settings.hpp"
#include "server/rooms/schedule.hpp"
#include "server/rooms/whereabouts.hpp"

namespace tickline {

using Locate = std::function<void(const std::string& room, bool to_make)>;

struct RoomDependencies {
    std::shared_ptr<const LevelSet> levels;
    Entropy entropy;
    Journal* journal = nullptr;
    RoomObserver* observer = nullptr;
    std::shared_ptr<Occupancy> occupancy = std::make_shared<Occupancy>();
    // Joins, and calls that name a room, have to come to the thread that this names, under a hold.
    std::shared_ptr<RoomPlacement> placement = std::make_shared<RoomPlacement>(1);
    // If set, a join that would make a room calls this and waits for RoomService::set_levels, so
    // that the room gets the level as it is on disk now without this thread reading it.
    std::function<void()> refresh_levels = {};
    // Is told whose game this thread is about to run, and null afterwards, so that a crash or a
    // hang can be laid at the right room's door.
    void (*on_running)(const RoomSpec* room) = nullptr;
    // In a cluster, a join for a room that is not here calls this and waits for
    // RoomService::located. It must not wait itself.
    Locate locate = {};
};

struct RoomOrder {
    std::string name;
    std::string level = {};          // Empty for the default.
    std::string password = {};       // Empty for none.
    std::uint16_t player_limit = 0;  // 0 for the server's own.
    bool listed = true;
    std::string settings = {};
    bool gather = false;                  // It has a host, and waits until all are ready.
    std::shared_ptr<Tenure> tenure = {};  // In a cluster, no room is made without.
};

struct RoomInfo {
    struct Member {
        Slot slot = 0;
        std::string name;
        std::uint64_t join_id = 0;
        bool connected = false;
        std::int32_t score = 0;
        std::string subject = {};
        std::optional<Ip> ip = {};  // Unknown until a recovered player is back.
        Team team = {};
        bool bot = false;
    };

    RoomSpec spec;
    std::string level_name;
    const GameType* game = nullptr;
    Tick tick = 0;
    std::uint32_t rounds = 0;
    std::size_t spectators = 0;
    std::vector<Member> players;
    bool stored = true;  // See Room::stored.
    Party party = {};
};

// The rooms of one thread. It is given messages and the time, and does no I/O.
// But for stats(), everything is called on that thread.
class RoomService final : public Service {
public:
    RoomService(RoomServiceSettings settings, RoomDependencies services);

    void on_open(Link& link, Bytes join, Time now) override;
    void on_reliable(Link& link, Bytes message, Time now) override;
    void on_unreliable(Link& link, Bytes message, Time now) override;
    void on_lost(Link& link, Time now) override;
    void prepare_to_receive(const Link& link, std::size_t ahead) override;
    Time advance(Time now) override;
    // Suspends the rooms if they have a journal, and tells their clients to keep trying.
    void stop(Time now) override;
    // Ends every room for good instead.
    void shut_down(Time now);

    void set_levels(std::shared_ptr<const LevelSet> levels, Time now);
    // So many more joins may come in, or any number, and the running rooms still keep their pace.
    // Others wait for the next call, since the load is often less once a rush has settled.
    void set_headroom(std::optional<std::size_t> joins, Time now);
    static constexpr Duration max_wait_for_headroom = std::chrono::seconds{2};
    [[nodiscard]] bool overloaded() const { return stats().joins.get() >= last_admitted_join_; }
    [[nodiscard]] const RoomStats& stats() const { return context_.stats; }
    [[nodiscard]] std::size_t forwardings() const { return forwardings_.size(); }
    [[nodiscard]] const LevelSet& levels() const { return *context_.levels; }

    // For the operator. A CloseNotice is the reason for a refusal; false means no such room or
    // player.
    [[nodiscard]] std::vector<std::string> room_names() const;
    [[nodiscard]] std::optional<RoomInfo> inspect(std::string_view room) const;
    std::optional<CloseNotice> create_room(const RoomOrder& order, Time now);
    bool close_room(std::string_view room, std::string text);
    bool kick(std::string_view room, Slot slot, std::string text);
    void set_bans(std::shared_ptr<const Bans> bans, Time now);  // Sends away those who are in.
    // Refuses new rooms, or sends their joins to `successor`. Each running room closes at its
    // round's end or at the deadline; with `never`, they all run on until they are moved.
    void drain(Time deadline, std::optional<Redirect> successor = {});
    void cancel_drain();
    [[nodiscard]] bool draining() const { return drain_deadline_.has_value(); }

    // Brings in a recovered or moved room, whatever the limits. Throws if its name is taken or its
    // world does not load.
    void adopt(const RoomImage& image, Time now, std::shared_ptr<Tenure> tenure = {});

    // The source's side of a move. freeze() stops the room and gives its image, or nothing if there
    // is no such room or it is frozen already. Joins wait until thaw() or hand_over().
    std::optional<RoomImage> freeze(std::string_view room, Time now);
    void thaw(std::string_view room, Time now);
    // Sends the room's clients to `redirect`, and for a day all who ask for it. Also for a room
    // that had left before a restart.
    void hand_over(const std::string& room, const Redirect& redirect, Time now);
    void stop_forwarding(const std::string& room) { forwardings_.erase(name_key(room)); }
    // The target's side. Joins for a reserved name wait until adopt() or unreserve().
    std::optional<CloseNotice> reserve(const std::string& room, std::size_t players);
    void unreserve(std::string_view room, Time now);

    // For a cluster. evict() ends a room that is another member's now.
    void located(std::string_view room, bool to_make, const Whereabouts& whereabouts, Time now);
    void set_standby(std::string_view room, std::optional<Redirect> standby);
    void evict(std::string_view room, std::uint64_t id, const std::optional<Redirect>& holder,
               Time now);

    // For tests: the room's world and players, or null.
    [[nodiscard]] const Room* room(std::string_view name) const;

private:
    struct HostedRoom : Room {
        using Room::Room;

        const Schedule::Slice* slice = nullptr;
        std::optional<Claim> abandoned_claim;  // While it would make way for a new room.
        RoomPlacement::Hold name_hold;
        Time wait_for_players_until{};
        Time newcomer_due_until{};        // For whom a player has made way.
        std::optional<Time> empty_since;  // Not of a room that nobody has joined yet.
        std::optional<Ip> maker;
        // While it is locked and unused, so that one address cannot hold every room.
        std::optional<Claim> maker_claim;
        PasswordPace password_pace;
        std::shared_ptr<Tenure> tenure;  // In a cluster.
        bool frozen = false;

        [[nodiscard]] bool is_spare() const { return !frozen && abandoned() && !spec().password; }
    };
    struct Forwarding {
        Redirect redirect;
        Time until;
        RoomPlacement::Hold name_hold;
    };
    struct Reservation {
        Claim claim;
        RoomPlacement::Hold name_hold;
    };

    // Says whose game this thread runs, for as long as it lives.
    class Running {
    public:
        Running(void (*tell)(const RoomSpec*), const RoomSpec& room) : tell_(tell) {
            if (tell_ != nullptr) tell_(&room);
        }
        ~Running() {
            if (tell_ != nullptr) tell_(nullptr);
        }
        Running(const Running&) = delete;
        Running& operator=(const Running&) = delete;

    private:
        void (*tell_)(const RoomSpec*);
    };

    static constexpr std::size_t max_waiting_joins = 4096;

    // room_service_joins.cpp
    [[nodiscard]] std::optional<CloseNotice> check_request(Session& session);
    [[nodiscard]] std::optional<CloseNotice> check_token(JoinRequest& request) const;
    void process_join(Session& session, bool levels_are_fresh, Time now);
    void resume(Session& session, HostedRoom* room, Time now);
    [[nodiscard]] bool would_make_room(const Session& session) const;
    void join_new_room(Session& session, bool levels_are_fresh, Time now);
    void join_room(Session& session, HostedRoom& room, Time now);
    [[nodiscard]] bool passes_lock(Session& session, HostedRoom& room, Time now);
    void await_password_turn(Session& session, Time turn);
    [[nodiscard]] std::optional<Claim> claim_place(Session& session);
    void lack_place(Session& session, Time now);
    [[nodiscard]] bool awaits_headroom(Session& session, Time now);
    void wait(Session& session, std::size_t limit);
    [[nodiscard]] std::optional<CloseNotice> check_storage(Time now) const;
    [[nodiscard]] const Redirect* forwarding_for(std::string_view room, Time now) const;
    void refuse(Session& session, const CloseNotice& notice);
    void retry_waiting_joins(bool levels_are_fresh, Time now);

    // room_service_seats.cpp
    [[nodiscard]] static Player* earlier_try(const JoinRequest& request, const HostedRoom& room);
    void take_seat(Session& session, Time now);
    void seat_player(Session& session, HostedRoom& room, Time now);
    [[nodiscard]] bool awaits_place(Session& session, HostedRoom& room, Time now);
    [[nodiscard]] std::optional<CloseNotice> ask_game(const HostedRoom& room,
                                                      const JoinRequest& request);
    void make_way(Session& session, HostedRoom& room, Player& leaver, const CloseNotice& notice,
                  Time now);

    // room_service_making.cpp
    [[nodiscard]] std::optional<CloseNotice> check_new_room(std::string_view name,
                                                            bool replaces = false) const;
    [[nodiscard]] std::optional<Claim> claim_room();
    [[nodiscard]] bool makes_way(HostedRoom& room);
    [[nodiscard]] bool is_reclaimed(HostedRoom& room);
    [[nodiscard]] std::optional<CloseNotice> start_world(RoomImage& image);
    [[nodiscard]] static CloseNotice game_failure(const std::exception& error);

    // room_service_cluster.cpp
    [[nodiscard]] bool is_located_here(Session& session, Time now);
    [[nodiscard]] static bool stands_still(HostedRoom& room, Time now);
    void refuse_while_still(Session& session);

    // room_service.cpp
    [[nodiscard]] HostedRoom* find(std::string_view name) const;
    HostedRoom& open_room(const RoomImage& image, Claim claim, std::shared_ptr<Tenure> tenure,
                          Time now);
    bool run_tick(HostedRoom& room, Time now);
    [[nodiscard]] bool is_kept_empty(HostedRoom& room, Time now) const;
    [[nodiscard]] std::optional<CloseNotice> reason_to_close(HostedRoom& room, bool round_ended,
                                                             Time now) const;
    void end_room(HostedRoom& room, RoomEnd end, const CloseNotice& notice);
    void end_all(RoomEnd end, const CloseNotice& notice, Time now);
    void publish_counts();

    RoomServiceSettings settings_;
    std::shared_ptr<Occupancy> occupancy_;      // Before all that holds a Claim on it.
    std::shared_ptr<RoomPlacement> placement_;  // Likewise.
    Entropy entropy_;
    std::function<void()> refresh_levels_;
    void (*on_running_)(const RoomSpec*);
    Locate locate_;
    std::shared_ptr<const Bans> bans_ = std::make_shared<Bans>();
    RoomContext context_;
    // By name_key(), as are the other names here. Only rooms that were stored under names which
    // then counted as different can share a key.
    std::multimap<std::string, std::unique_ptr<HostedRoom>> rooms_;
    Schedule schedule_;
    std::vector<Room*> due_;
    std::vector<Session*> waiting_;
    bool joins_await_tick_ = false;
    std::map<std::string, Reservation, std::less<>> reserved_;
    std::map<std::string, Forwarding, std::less<>> forwardings_;
    std::optional<Time> drain_deadline_;
    std::optional<Redirect> successor_;
    std::optional<CloseNotice> stopped_;
    std::uint64_t last_admitted_join_ = std::numeric_limits<std::uint64_t>::max();
    bool joins_await_headroom_ = false;
};

}  // namespace tickline
