// What a cluster changes: where a join goes, and for how long a room may run.

#include "server/rooms/room_service.hpp"

namespace tickline {
namespace {

CloseNotice try_again(std::string why) {
    return {wire::CloseReason::restarting, std::move(why)};
}

CloseNotice out_of_touch() {
    return try_again("The room's server has lost touch with its cluster.");
}

}  // namespace

// For a room that is not here. If not, the session has been refused or waits.
bool RoomService::is_located_here(Session& session, Time now) {
    using Kind = Whereabouts::Kind;
    const Whereabouts* found = session.whereabouts.get();
    const bool is_granted = found != nullptr && found->kind == Kind::granted;
    if (is_granted && found->tenure->is_unused(now)) return true;
    if (found == nullptr || is_granted || found->kind == Kind::here) {
        session.whereabouts.reset();
        if (!std::exchange(session.locating, true)) {
            locate_(session.request.room, would_make_room(session));
        }
        wait(session, max_waiting_joins);
    } else if (found->kind == Kind::elsewhere) {
        refuse(session, moved_to(found->redirect));
    } else if (found->kind == Kind::nowhere) {
        return true;
    } else {
        refuse(session, found->kind == Kind::full ? server_is_full() : try_again(found->why));
    }
    return false;
}

void RoomService::located(std::string_view room, bool to_make, const Whereabouts& whereabouts,
                          Time now) {
    const std::string key = name_key(room);
    const auto shared = std::make_shared<const Whereabouts>(whereabouts);
    for (Session* session : waiting_) {
        if (!session->locating || would_make_room(*session) != to_make ||
            name_key(session->request.room) != key) {
            continue;
        }
        session->locating = false;
        session->whereabouts = shared;
    }
    retry_waiting_joins(!refresh_levels_, now);
}

// Its clients are sent away, since only silence or a close turns them to the standby.
bool RoomService::stands_still(HostedRoom& room, Time now) {
    if (!room.tenure || room.tenure->holds(now)) return false;
    room.disconnect_all(out_of_touch());
    return true;
}

void RoomService::refuse_while_still(Session& session) {
    refuse(session, out_of_touch());
}

void RoomService::set_standby(std::string_view room, std::optional<Redirect> standby) {
    if (HostedRoom* found = find(room)) found->set_standby(std::move(standby));
}

void RoomService::evict(std::string_view room, std::uint64_t id,
                        const std::optional<Redirect>& holder, Time now) {
    HostedRoom* found = find(room);
    if (found == nullptr || found->spec().id != id) return;
    end_room(*found, RoomEnd::moved,
             holder ? moved_to(*holder) : try_again("The room has gone on elsewhere."));
    retry_waiting_joins(!refresh_levels_, now);
}

}  // namespace tickline
