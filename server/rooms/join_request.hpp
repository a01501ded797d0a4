#pragma once

#include <optional>
#include <string>
#include <vector>

#include "protocol/wire.hpp"
#include "tickline/detail/simulation.hpp"

namespace tickline {

inline constexpr std::string_view default_room_name = "main";

// A wire::Join, copied out of its datagram.
struct JoinRequest {
    std::string room;
    std::string name;
    bool spectator = false;
    std::string level;
    std::string password;
    std::string token;
    std::vector<std::uint8_t> ticket;
    std::vector<std::uint8_t> retry_key;
    std::string subject;  // From the token, once that has been checked.
    std::vector<std::pair<std::string, std::uint32_t>> predicted_rules;
    std::uint32_t max_bytes_per_second = 0;
    std::string data;
    std::string trusted;   // From the token too,
    bool may_play = true;  // as is this.
    wire::Intent intent = wire::Intent::either;
    std::string settings;
    bool gather = false;
    std::uint8_t delta_format = 0;

    [[nodiscard]] bool predicts(const GameType& game) const;
};

// Nothing unless the message is a well-formed join. Names are not judged yet.
std::optional<JoinRequest> read_join(Bytes message);

}  // namespace tickline
