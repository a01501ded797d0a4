#pragma once

#include "server/cluster/directory.hpp"
#include "server/cluster/feed_sharing.hpp"
#include "server/cluster/sweeper.hpp"

namespace tickline {

// A server's part in a cluster. It does no I/O and reads no clock. Call advance() after each other
// call, each `then` of the environments, and whenever the rooms' intake has rung.
class Member final : public StreamProtocol, private Peers::Listener {
public:
    static constexpr std::size_t max_questions = 1024;  // That wait for their answers.
    static constexpr std::chrono::seconds stop_time{2};

    // None of the folder's rooms has been given to a RoomService.
    Member(ClusterContext context, Reclaimer::Folder folder, Time now);
    Member(const Member&) = delete;
    Member& operator=(const Member&) = delete;

    void on_accepted(StreamId stream, Time now) override { peers_.on_accepted(stream, now); }
    void on_bytes(StreamId stream, Bytes bytes, Time now) override {
        peers_.on_bytes(stream, bytes, now);
    }
    void on_closed(StreamId stream, const std::string& reason, Time now) override {
        peers_.on_closed(stream, reason, now);
    }
    Time advance(Time now) override;

    void find(const std::string& room, Wish wish, Directory::OnFound then, Time now) {
        directory_.find(room, wish, std::move(then), now);
    }
    // For RoomDependencies::locate. The answer goes to the room's thread.
    void locate(const std::string& room, bool create, Time now);
    // `target` is a member's id or one of its addresses, or empty for the least loaded.
    void move(const std::string& room, const std::string& target, Holder::Report report, Time now);
    void ask(const MemberId& member, const std::string& topic, const std::string& question,
             ClusterEnvironment::OnAnswer then);
    // After the rooms have stopped and before the journal does. Gives up the lease at last.
    void stop(std::function<void()> then, Time now);

    [[nodiscard]] std::vector<MemberInfo> members(Time now);
    [[nodiscard]] bool ready() const { return context_.ready; }
    // For tests: whether it has confirmed a copy of that room, and would run it.
    [[nodiscard]] bool could_take_over(const RoomRecord& record) const {
        return standby_.could_take_over(record);
    }

private:
    struct Question {
        MemberId member;
        StreamId stream = 0;
        ClusterEnvironment::OnAnswer then;
    };

    void on_request(StreamId caller, const PeerMessage& message, Time now) override;
    void on_reply(Peer& peer, const PeerMessage& message, Time now) override;
    MemberLoad own_load(Time now) override;
    void on_question(StreamId caller, const PeerMessage& message);
    void fail_lost_questions();

    ClusterContext context_;
    Membership membership_{context_};
    Peers peers_{context_, membership_, *this};
    Holder holder_{context_, membership_, peers_};
    Standby standby_{context_, membership_, peers_, holder_};
    FeedSharing feed_sharing_{context_, peers_};
    Reclaimer reclaimer_;
    Directory directory_;
    Sweeper sweeper_;
    std::map<std::uint64_t, Question> questions_;
    std::uint64_t newest_question_ = 0;
    std::function<void()> on_stopped_;
    Time stop_deadline_ = never;
};

}  // namespace tickline
