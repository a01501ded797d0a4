#pragma once

#include <memory>
#include <vector>

#include "base/prefetch.hpp"
#include "protocol/channel/gate.hpp"
#include "protocol/snapshot/stream.hpp"
#include "server/rooms/join_request.hpp"
#include "server/rooms/occupancy.hpp"
#include "server/rooms/placement.hpp"
#include "server/rooms/view_sync.hpp"
#include "server/rooms/welcome.hpp"
#include "server/rooms/whereabouts.hpp"
#include "sim/visibility.hpp"

namespace tickline {

class Room;
struct Player;

// One link, from its join until it closes. What a tick touches comes first.
struct Session {
    Link* link = nullptr;
    Room* room = nullptr;      // Null while the join waits.
    Player* player = nullptr;  // Null for a spectator.
    std::uint32_t epoch = 0;
    Slot watched = no_slot;
    bool welcomed = false;
    bool predicts = false;
    std::uint32_t expected_view_hash = 0;
    InputReport report;
    SnapshotStream snapshots;
    ViewSync view;

    JoinRequest request;
    Viewer viewer;                // Whose share of the scene its snapshots have been of.
    int lag_ms = 0;               // From sending a snapshot until it is acknowledged.
    Tick lag_tick = -1;           // The newest snapshot that has gone into that.
    std::vector<Widget> widgets;  // As last sent.
    Tick widgets_due = 0;
    channel::Budget chat_pace;
    channel::Budget request_pace;
    std::string notice;  // These two follow its welcome.
    std::vector<wire::LineT> remarks;
    Time opened;
    Claim address_claim;
    Claim spectator_claim;
    RoomPlacement::Hold room_name;  // Once it has had to wait: its room may not be there yet.
    std::optional<Time> next_password_try;           // While it waits for that.
    std::shared_ptr<const Whereabouts> whereabouts;  // Of its room, as a cluster has answered.
    bool locating = false;                           // It waits for that.
    bool lacked_headroom = false;                    // Likewise for its thread to have room.
    bool roster_due = false;                         // It gets the whole one with the next tick.
    bool has_place = false;     // That of a player who has been sent away for it.
    bool was_watching = false;  // It asks for a seat, and watches on if it gets none.

    void prefetch() const {
        const auto hot =
            reinterpret_cast<const char*>(&request) - reinterpret_cast<const char*>(this);
        tickline::prefetch(this, static_cast<std::size_t>(hot));
    }
    void prepare_to_send() const {
        prefetch();
        link->prepare_to_send();
    }
};

// A thread's sessions, found from their links in constant time.
class Sessions {
public:
    Session& open(Link& link, JoinRequest request);
    Session& of(const Link& link) { return *sessions_[link.session]; }
    // Both destroy the session, so its room must have let go of it first.
    void close(Session& session, const CloseNotice& notice);
    void forget(Session& session);

    [[nodiscard]] std::size_t size() const { return sessions_.size() - free_.size(); }

    std::optional<channel::PassIssuer> passes;  // Adds one to each redirect.

private:
    std::vector<std::unique_ptr<Session>> sessions_;
    std::vector<std::uint32_t> free_;
};

}  // namespace tickline
