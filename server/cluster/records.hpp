#pragma once

// What a cluster keeps in etcd, as JSON:
//
//     cluster        a random name, by which a member notices that etcd has lost its data
//     members/ID     while the member has its lease
//     rooms/NAME     from a room's opening to its close, whatever becomes of its members
//
// No value is ever written twice. So a transaction compares values, and one whose answer was lost
// can be sent again.

#include "protocol/channel/keys.hpp"
#include "server/cluster/registry.hpp"
#include "server/cluster/status.hpp"

namespace tickline {

inline constexpr const char* cluster_key = "cluster";
inline constexpr const char* members_prefix = "members/";
inline constexpr const char* rooms_prefix = "rooms/";

struct MemberRecord {
    std::string peer_address;
    Redirect redirect;
    std::uint64_t process = 0;  // Random.
    LeaseId lease = 0;

    [[nodiscard]] MemberId id() const;
    [[nodiscard]] std::string text() const;
    static std::optional<MemberRecord> parse(const std::string& text);
};

struct RoomRecord {
    std::string name;
    std::uint64_t id = 0;
    std::uint64_t term = 0;  // Rises with each takeover, move and recovery.
    MemberId holder;
    MemberId standby = {};  // Empty for none.
    std::uint64_t serial = 0;
    std::string text = {};  // As etcd has it, perhaps with what a later version adds.

    // With these fields, a new serial and their text.
    [[nodiscard]] RoomRecord renewed(Entropy& entropy) const;
    static RoomRecord parse(const std::string& text);  // One that is none has only its text.
    bool operator==(const RoomRecord& other) const { return text == other.text; }
};

std::string member_key(const MemberId& member);
std::string room_key(std::string_view name);  // The same for all spellings of a name.

}  // namespace tickline
