#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/channel/keys.hpp"

namespace tickline {

struct Destination {
    std::string server;                   // HOST:PORT
    std::optional<Fingerprint> pin = {};  // The first server's may not be known yet.
    std::string web_url = {};
    int silences = 0;       // Tries in a row that it has not answered.
    bool stranger = false;  // The last try met another key.
};

// The servers at which a client may look for its room, and whose turn it is. Every other turn is
// the holder's. The rest go to the other members of its cluster, any of which either takes the room
// over or knows who has it: the standby first, and last the one that the client was started with.
class Destinations {
public:
    static constexpr std::size_t max_members = 4;
    // A member that answers keeps its turn this often, since it may be about to take over.
    static constexpr int max_answers = 4;

    enum class Failure : std::uint8_t { silent, stranger, put_off };

    explicit Destinations(Destination first) : holder_(std::move(first)) {}

    [[nodiscard]] const Destination& current() const {
        return at_holder_ ? holder_ : members_[turn_];
    }
    [[nodiscard]] bool at_holder() const { return at_holder_; }
    [[nodiscard]] bool has_choice() const;
    [[nodiscard]] bool all_strangers() const;

    void pin_first(const Fingerprint& key) { holder_.pin = key; }
    // The current one has named this holder, whose turn it now is.
    void follow(Destination holder, bool may_return);
    // The current one has the room. Outside a cluster no other is worth asking from then on.
    void arrive(bool in_cluster);
    void note_standby(Destination standby);  // Only at the holder.
    void pass_turn(Failure failure);

private:
    Destination& tried() { return at_holder_ ? holder_ : members_[turn_]; }
    void remember(Destination member);
    [[nodiscard]] bool is_other(const Destination& member) const {
        return member.server != holder_.server;
    }

    Destination holder_;
    std::vector<Destination> members_;  // The best first. The holder may be among them.
    std::size_t turn_ = 0;
    int answers_ = 0;  // Of the member whose turn it is.
    bool at_holder_ = true;
};

}  // namespace tickline
