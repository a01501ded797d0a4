#pragma once

// All that a room tells a client besides the picture. Its text has been made printable.

#include <cstdint>
#include <deque>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tickline/players.hpp"
#include "tickline/widget.hpp"

namespace tickline {

namespace wire {
struct Message;
}

struct RosterEntry {
    Slot slot = 0;
    std::string name;
    bool connected = true;
    bool bot = false;
    Team team = {};
    bool ready = false;  // While the room gathers.
    bool host = false;
};

struct FeedLine {
    enum class Kind : std::uint8_t { remark, notice, chat, team_chat };

    std::uint64_t number = 0;  // From 1, over the client's life.
    Kind kind = Kind::remark;
    std::string text;
    Colour colour = 0;         // Of a remark, or of the speaker's name. 0 if there is none.
    std::string speaker = {};  // Of chat.
    Slot slot = no_slot;       // The speaker's.
};

// Of a room that has a host.
struct PartyInfo {
    bool gathering = false;
    bool chat_off = false;
    std::string next_level = {};           // If the host has picked one.
    std::vector<std::string> levels = {};  // Only the host is told them.
};

struct RoundResults {
    struct Row {
        RosterEntry player;
        std::int32_t score = 0;
        bool finished = false;
    };

    std::uint32_t round = 0;
    std::vector<Row> rows;  // Best first.
    std::string verdict;    // The game's word on why, if it has one.
    std::string replay;     // The link to the round's replay, if there is one.
};

class RoomState {
public:
    static constexpr std::size_t kept_lines = 100;

    // Takes any message, and ignores those that are not for it. False if it makes no sense.
    bool read(const wire::Message& message);
    void add_notice(std::string text);  // The client's own.
    // Hides someone's chat, also what has come already.
    void mute(const std::string& speaker, bool muted);

    // Rises with each change to any of the following.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }
    [[nodiscard]] const std::vector<RosterEntry>& roster() const { return roster_; }  // By slot.
    [[nodiscard]] const std::vector<Widget>& widgets() const { return widgets_; }
    [[nodiscard]] const std::deque<FeedLine>& lines() const { return lines_; }  // Oldest first.
    [[nodiscard]] const std::optional<PartyInfo>& party() const { return party_; }
    // Of the last round that has ended, whatever has begun since.
    [[nodiscard]] const std::optional<RoundResults>& results() const { return results_; }
    [[nodiscard]] bool is_muted(const std::string& speaker) const {
        return muted_.contains(speaker);
    }

private:
    void add_line(FeedLine line);

    std::uint64_t revision_ = 0;
    std::vector<RosterEntry> roster_;
    std::vector<Widget> widgets_;
    std::deque<FeedLine> lines_;
    std::uint64_t line_count_ = 0;
    bool gathering_ = false;
    std::optional<PartyInfo> party_;
    std::optional<RoundResults> results_;
    std::set<std::string> muted_;
};

}  // namespace tickline
