#pragma once

#include <map>

#include "server/move/environment.hpp"

namespace tickline {

// The side of a move that has the room, and decides. It does no I/O.
class MoveSource {
public:
    // The error is empty, or sentences that say what went wrong and where the room is.
    using Report = std::function<void(const std::string& error, const Redirect& there)>;

    static constexpr std::chrono::seconds answer_time{3};
    static constexpr std::chrono::seconds offer_time{2};  // The room stands still meanwhile.
    static constexpr std::chrono::milliseconds redial_time{250};
    static constexpr std::chrono::seconds inquiry_interval{5};
    static constexpr std::chrono::minutes inquiry_patience{1};

    // Commits each recovered handover again, since nothing says whether its target has heard.
    MoveSource(MoveContext& context, const std::vector<MovedRoom>& moved, Time now);

    // Without a room, this only asks whether the target takes rooms, and how players reach it.
    void move(std::optional<std::string> room, const std::string& target, Report report, Time now);

    // Both ignore a stream that is not this side's.
    void on_bytes(StreamId stream, Bytes bytes, Time now);
    void on_closed(StreamId stream, const std::string& reason, Time now);
    Time advance(Time now);  // Returns when to come again, unless something else happens first.

private:
    enum class Phase : std::uint8_t {
        greeting,
        probing,
        freezing,
        offered,
        recording,  // From the moment that this succeeds, the room is the target's.
        committed,
        delivering,  // The outgoing is to repeat verdicts, and then to make inquiries.
    };
    // What one stream is for.
    struct Outgoing {
        MoveStream link;
        std::string target;
        Time deadline;
        Report report = {};  // Empty for a delivery of verdicts.
        std::optional<std::string> room = {};
        Phase phase = Phase::greeting;
        bool loopback_only = false;  // The target takes no player from another machine.
        Redirect there = {};
        MoveId move = 0;
        std::uint64_t room_id = 0;
        std::string asked = {};  // The room of the last inquiry.
        std::string fault = {};  // Of a stream that has ended while a local step was under way.
    };
    struct Verdict {
        MoveMessage::Kind kind;
        PublicKey key;  // No other server at that address can settle it.
        Time until;
    };
    struct Undelivered {
        std::map<MoveId, Verdict> verdicts;
        Time next_try;  // `never` while a delivery is under way.
    };

    Outgoing& dial(const std::string& target, Time now);
    void handle(StreamId stream, Outgoing& outgoing, const MoveMessage& message, Time now);
    void on_welcome(StreamId stream, Outgoing& outgoing, Bytes body, Time now);
    void freeze(StreamId stream, Outgoing& outgoing);
    void record(StreamId stream, Outgoing& outgoing);
    void commit(StreamId stream, Outgoing& outgoing, Time now);
    void deliver(StreamId stream, Outgoing& outgoing, Time now);
    void on_whereabouts(const Outgoing& outgoing, const MoveMessage& message, Time now);
    bool has_business_with(const std::string& target, Undelivered& undelivered, Time now);
    void forget(const std::string& room);
    void owe(const Outgoing& outgoing, MoveMessage::Kind verdict, Time now);
    void fail(StreamId stream, const std::string& why, Time now);
    void keep_room(StreamId stream, const std::string& why, Time now);
    void finish(StreamId stream, const std::string& error, Time now);

    MoveContext& context_;
    std::map<StreamId, Outgoing> outgoing_;
    std::map<std::string, Undelivered> undelivered_;  // By the target's address.
};

}  // namespace tickline
