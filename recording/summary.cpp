#include "recording/summary.hpp"

#include "recording/replay.hpp"

namespace tickline {
namespace {

void list_once(std::vector<std::string>& names, const std::string& name) {
    constexpr std::size_t kept_bytes = 256;
    if (names.size() == RecordingSummary::max_listed) return;
    std::string kept = name.substr(0, kept_bytes);
    if (std::ranges::find(names, kept) == names.end()) names.push_back(std::move(kept));
}

void note_player(const RecordedPlayer& player, RecordingSummary& summary) {
    list_once(player.bot ? summary.bots : summary.players, player.name);
}

void note_checkpoint(const RecordingReader& reader, RecordingSummary& summary) {
    ++summary.checkpoints;
    list_once(summary.levels, reader.level().name);
    for (const RecordedPlayer& player : reader.players()) note_player(player, summary);
    if (reader.checkpoint().cause == CheckpointCause::restart) ++summary.restarts;
    if (reader.tick() == summary.last_tick) return;
    summary.missing_ticks += reader.tick() - summary.last_tick;
    if (++summary.gap_count <= RecordingSummary::max_listed) {
        summary.gaps.push_back({summary.last_tick, reader.tick()});
    }
}

// `reader` stands at the first checkpoint, and `next` moves it on.
RecordingSummary summarise_items(const RecordingReader& reader, auto next) {
    using Item = RecordingReader::Item;
    RecordingSummary summary;
    summary.header = reader.header();
    summary.version = reader.version();
    summary.first_tick = summary.last_tick = reader.tick();
    for (Item item = Item::checkpoint; item != Item::end; item = next()) {
        if (item == Item::checkpoint) note_checkpoint(reader, summary);
        if (item == Item::join) note_player(reader.joiner(), summary);
        if (item == Item::tick) {
            summary.held_ticks += reader.decoded().requests().hold ? 1 : 0;
            summary.commands += reader.decoded().requests().commands.size();
        }
        summary.most_players = std::max(summary.most_players, reader.players().size());
        summary.last_tick = reader.tick();
    }
    summary.end = reader.end_reason();
    summary.torn_bytes = reader.torn_bytes();
    return summary;
}

}  // namespace

RecordingSummary summarise_recording(const ByteSource& source) {
    RecordingReader reader{source};
    reader.next();
    return summarise_items(reader, [&] { return reader.next(); });
}

RecordingSummary verify_recording(const ByteSource& source, const Games& games) {
    Replay replay{source, games};
    std::vector<std::string> teams;
    RecordingSummary summary = summarise_items(replay.reader(), [&] {
        if (replay.simulation().level().game().has_teams) {
            for (const RecordedPlayer& player : replay.reader().players()) {
                const Team team = replay.simulation().team(player.slot);
                if (!team.name.empty()) list_once(teams, team.name);
            }
        }
        return replay.next();
    });
    summary.teams = std::move(teams);
    return summary;
}

}  // namespace tickline
