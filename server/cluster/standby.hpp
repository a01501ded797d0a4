#pragma once

#include "server/cluster/holder.hpp"

namespace tickline {

// The copies that a member keeps of other members' rooms, and how it takes one over:
//
//     stops confirming  ->  steps the copy  ->  stages it on disk  ->  wins the record  ->  runs it
//
// Staging comes first, so that a crash right after the win finds the room in the data folder.
class Standby {
public:
    // A room that has been on this many holders as they died in quick succession may be what kills
    // them. It is left to the last one's folder, where crashes are counted.
    static constexpr std::uint32_t max_falls = 3;
    static constexpr std::size_t max_copies = 65'536;

    Standby(ClusterContext& context, Membership& membership, Peers& peers, Holder& holder)
        : context_(context), membership_(membership), peers_(peers), holder_(holder) {}

    void on_updates(StreamId caller, const PeerMessage& message, Time now);
    void on_release(const PeerMessage& message);
    // `refusal` is why this member takes no room, or empty.
    void on_yield(StreamId caller, const PeerMessage& message, const std::string& refusal,
                  Time now);
    Time advance(Time now);

    // The holder while it is heard from, and else `unknown`. Nothing without a copy.
    [[nodiscard]] std::optional<Whereabouts> whereabouts(std::string_view name, Time now);
    [[nodiscard]] bool could_take_over(const RoomRecord& record) const;
    [[nodiscard]] std::size_t size() const { return copies_.size(); }

private:
    struct Kept {
        RoomRecord record;
        RoomCopy copy;
        StreamId stream = 0;
        std::uint64_t number = 0;
        std::uint64_t stamp = 0;
        std::uint32_t falls = 0;
        Time heard;
        // Its sender may have been replaced long ago, so nothing is confirmed until etcd agrees.
        bool verified = false;
        Time next_check = Time::min();  // `never` while one is under way.
        bool taking = false;
        bool hopeless = false;
    };
    using KeptPtr = std::shared_ptr<Kept>;
    struct Takeover {
        KeptPtr kept;
        std::optional<RoomImage> image = {};
        std::optional<StreamId> yielder = {};
        bool is_move = false;
        RoomRecord record = {};
    };

    // standby.cpp
    KeptPtr accept(StreamId caller, const RoomUpdate& update, Time now);
    KeptPtr start(StreamId caller, const RoomUpdate& update);
    void check_record(const KeptPtr& kept);
    void drop(const KeptPtr& kept);

    // standby_takeover.cpp
    void take_over(Takeover takeover, Time now);
    void win(const Takeover& takeover);
    void run(const Takeover& takeover);
    void unstage(const Takeover& takeover);
    void answer(const Takeover& takeover, PeerMessage::Kind kind, const std::string& reason = {});

    ClusterContext& context_;
    Membership& membership_;
    Peers& peers_;
    Holder& holder_;
    std::map<std::string, KeptPtr> copies_;  // By name_key().
    std::map<std::uint64_t, KeptPtr> by_id_;
    Time next_round_ = Time::min();
    Time next_complaint_ = Time::min();
};

}  // namespace tickline
