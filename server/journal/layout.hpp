#pragma once

// Where the journal keeps what. A room's life is a series of parts, and each part has a stem:
//
//     recordings/2026-03-14/2026-03-14T093012Z-lobby-17.tlr   public, and complete in itself
//     journal/2026-03-14T093012Z-lobby-17.room                its ledger, while recovery needs it
//
// A ledger's ending is the room's state here, so that one atomic rename changes it.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tickline {

inline constexpr const char* data_folder = ".";
inline constexpr const char* recordings_folder = "recordings";
inline constexpr const char* ledger_folder = "journal";
// Holds the name of the cluster that the folder's rooms belong to.
inline constexpr const char* cluster_file = "cluster";
inline constexpr const char* crash_list_path = "journal/crashes.v1";

enum class LedgerState : std::uint8_t {
    room,    // Runs here, and is recovered.
    staged,  // On its way here. It may not run until the move is committed.
    moved,   // Handed over. Only the redirect is recovered.
    aside,   // Damaged, or it keeps crashing the server.
    closed,  // Ended while the disk took no writes. It goes once the feed has said so.
};

// Of the room's name only ASCII letters and digits get through.
std::string room_for_stem(std::string_view room);
std::string_view room_in_stem(std::string_view stem);
std::string make_stem(std::int64_t unix_time, std::string_view room, std::uint64_t serial);
std::string recording_folder(std::string_view stem);
std::string recording_path(std::string_view stem);
std::string ledger_path(std::string_view stem, LedgerState state);

struct LedgerName {
    std::string stem;
    LedgerState state = LedgerState::room;
    std::uint64_t serial = 0;  // Orders the ledgers of one data folder.
};

// Both give nothing for a file that the journal has not named.
std::optional<LedgerName> parse_ledger_path(std::string_view path);  // Or the name alone.
std::optional<std::string> recording_stem(std::string_view file_name);

}  // namespace tickline
