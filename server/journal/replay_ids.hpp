#pragma once

// The ids in links to replays. An id is what it names, sealed with the server's key: nothing has to
// be stored for it, nobody can make one up, and it tells nothing about its room.

#include <array>
#include <optional>
#include <string>

#include "recording/rounds.hpp"
#include "server/journal/disk.hpp"
#include "server/rooms/room_image.hpp"

namespace tickline {

struct ReplayClaim {
    std::uint32_t name_hash = 0;  // Of the room's name as its files have it.
    std::uint32_t seed = 0;       // Tells the room from others of that name.
    std::uint32_t round = 0;
    std::uint64_t join_id = 0;  // Who was given it, if the game keeps secrets. Otherwise 0.

    bool operator==(const ReplayClaim&) const = default;
    void fields(auto& visit) { visit(name_hash, seed, round, join_id); }
};

ReplayClaim claim_to_replay(const RoomSpec& room, const GameType& game, std::uint32_t round,
                            std::uint64_t join_id);

class ReplayIds {
public:
    explicit ReplayIds(Bytes server_secret);

    // In the letters of base64url, and the same each time.
    [[nodiscard]] std::string seal(const ReplayClaim& claim) const;
    [[nodiscard]] std::optional<ReplayClaim> open(std::string_view id) const;

private:
    Digest cipher_key_{};
    Digest nonce_key_{};
};

// The room's recordings that are still there, oldest first. They refer to `disk`.
std::vector<RecordedPart> recorded_parts(Disk& disk, const ReplayClaim& claim);

}  // namespace tickline
