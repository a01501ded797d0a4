#pragma once

#include <map>
#include <mutex>

#include "server/cluster/cluster.hpp"
#include "server/web/room_card.hpp"
#include "server/workers/server.hpp"

namespace tickline {

// Lets the other members' lobbies show this server's rooms. Before the cluster starts.
void share_rooms(Cluster& cluster, Server& server);

// The other members' rooms, for the lobby. Only refresh() asks the members, so a
// public request neither waits for them nor adds to their work.
class RemoteRooms {
public:
    static constexpr std::chrono::seconds period{1};
    // A silent member's rooms are about to be taken over, and so stay for a moment.
    static constexpr std::chrono::seconds room_memory{5};

    explicit RemoteRooms(Cluster& cluster) : cluster_(cluster) {}

    // From one thread, a few times a second. It waits for no member.
    void refresh(Time now);

    // From any thread.
    // A room that has just changed hands may come twice, its newer card first.
    [[nodiscard]] std::vector<RoomCard> rooms() const;
    [[nodiscard]] std::optional<RoomCard> room(const std::string& name) const;

private:
    struct Question {
        Time asked = Time::min();
        std::future<std::string> answer;
    };
    struct Heard {
        Time when;
        std::map<std::string, RoomCard> rooms;  // By name_key().
    };

    void poll(const MemberId& member, Question& question, Time now);

    Cluster& cluster_;
    std::map<MemberId, Question> questions_;
    mutable std::mutex mutex_;  // For the rest.
    std::map<MemberId, Heard> heard_;
};

}  // namespace tickline
