#pragma once

#include "tests/simulation/harness/member_machine.hpp"

namespace tickline::simulation {

// Members around a model of etcd, held to a cluster's promises. Its calls throw a Violation.
class ClusterRig {
public:
    // Runs until all know each other. The match has one server, and has to outlive this.
    ClusterRig(Match& match, std::size_t size);

    Actor& add(const MemberMachine& door, const std::string& room);
    Actor& join(const MemberMachine& door, const std::string& room);   // Runs until it plays.
    void close_room(const std::string& room, MemberMachine& machine);  // If it runs there.

    // By the room's record, or null.
    [[nodiscard]] MemberMachine* holder_of(const std::string& room) const;
    [[nodiscard]] MemberMachine* standby_of(const std::string& room) const;
    // No member is in trouble, and nothing keeps any room's standby from following it.
    [[nodiscard]] bool all_guarded();
    // It comes round by itself. Call it also just after a fault has begun.
    void look();

    // Once the faults have ended: runs until every room has a standby and everyone plays.
    void settle();
    // Closes the rooms. Then etcd has to forget them, and every feed has to tell all of them.
    void finish();

    Fleet fleet;
    EtcdModel etcd;
    std::vector<MemberMachine*> members;
    std::function<void(MemberMachine& holder, const std::string& room)> on_new_holder;

    // How often an excuse has been used.
    std::uint64_t lost_rooms = 0;      // With a disk,
    std::uint64_t unstored_rooms = 0;  // or before one had taken them.
    std::uint64_t lost_events = 0;
    std::uint64_t stranded_players = 0;
    std::uint64_t lost_folders =
        0;  // Rooms whose holders have lost their disks, with or without harm.

private:
    struct Recorded {
        RoomRecord record;
        Time written;
        Time won;
        bool folder_lost = false;
    };

    [[nodiscard]] MemberMachine* member(const MemberId& id) const;
    [[nodiscard]] bool is_steady(const MemberMachine* machine) const;
    [[nodiscard]] bool is_guarded(const Recorded& room, const Custody::Trail& trail) const;
    [[nodiscard]] bool runs(std::uint64_t room_id) const;
    void keep_looking();
    void on_record(const RegistryRequest::Entry& change);
    void on_stop(const MemberMachine& machine, Machine::Death death);
    void judge(Recorded& room, const MemberMachine* stopping);
    void write_off_events(const MemberMachine& machine);
    void await(const std::function<std::string()>& fault);
    [[nodiscard]] std::string unsettled();
    [[nodiscard]] std::string unfinished();
    void check_players();

    Match& match_;
    std::map<std::string, Recorded> rooms_;  // By key.
    std::map<std::string, Time> entered_;    // When each member last took a lease, by key.
    std::set<MemberId> gone_;                // Their disks are lost.
    std::set<std::string> written_off_;      // Events that were on such a disk alone.
    // Rooms that may be lost: their holders' folders are, and no standby has had a copy.
    std::set<std::uint64_t> forfeited_;
    std::set<std::uint64_t> lost_with_disk_;
    std::set<std::uint64_t> welcomed_;  // Join ids.
    std::set<const Actor*> sent_away_;
};

}  // namespace tickline::simulation
