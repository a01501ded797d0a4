#include "recording/rounds.hpp"

#include <algorithm>

namespace tickline {
namespace {

constexpr Tick max_skipped_results_ticks = Tick{60} * ticks_per_second;

// What a file tells without its game.
struct Outline {
    struct Mark {
        Tick tick = 0;
        std::uint32_t rounds = 0;
        CheckpointCause cause = CheckpointCause::start;
    };

    std::vector<Mark> checkpoints;
    std::vector<std::pair<Tick, Tick>> stepped;  // As a Stretch's `from` and `to`.
    std::optional<RecordingEnd> end;
};

Outline outline_of(const ByteSource& source) {
    using Item = RecordingReader::Item;
    RecordingReader reader{source};
    Outline outline;
    try {
        for (Item item = reader.next(); item != Item::end; item = reader.next()) {
            const Tick tick = reader.tick();
            if (item == Item::checkpoint) {
                const Checkpoint& checkpoint = reader.checkpoint();
                outline.checkpoints.push_back({tick, checkpoint.rounds, checkpoint.cause});
            } else if (item == Item::tick && !reader.decoded().requests().hold) {
                if (outline.stepped.empty() || outline.stepped.back().second != tick - 1) {
                    outline.stepped.emplace_back(tick - 1, tick);
                }
                outline.stepped.back().second = tick;
            }
        }
        outline.end = reader.end_reason();
    } catch (const RecordingError&) {
        if (outline.checkpoints.empty()) throw;
    }
    return outline;
}

std::vector<Stretch> stretches_within(const Outline& outline, const SourceOpener& open, Tick from,
                                      Tick to) {
    std::vector<Stretch> stretches;
    for (const auto& [first, last] : outline.stepped) {
        Stretch stretch{open, std::max(first, from), std::min(last, to)};
        if (stretch.from < stretch.to) stretches.push_back(std::move(stretch));
    }
    return stretches;
}

// Stands on the tick from which `round` counts as finished, or else at the file's end. The file has
// to start before that.
Replay run_to_end_of(std::uint32_t round, const ByteSource& source, const Outline& outline,
                     const Games& games) {
    Tick before = outline.checkpoints.front().tick;
    for (const Outline::Mark& mark : outline.checkpoints) {
        if (mark.rounds < round) before = mark.tick;
    }
    Replay replay{source, games, {}, before};
    while (replay.rounds() < round && replay.next() != RecordingReader::Item::end) {
    }
    return replay;
}

// The last tick of the results that `replay` stands in.
Tick end_of_results(Replay& replay, Tick limit) {
    limit = std::min(limit, replay.tick() + max_skipped_results_ticks);
    Scene scene;
    Tick last = replay.tick();
    while (last < limit && replay.advance() && replay.tick() <= limit) {
        replay.simulation().pose(scene);
        if (scene.phase != Phase::results) break;
        last = replay.tick();
    }
    return last;
}

// The tick after which `round` begins, if that is in this part and before `to`.
std::optional<Tick> start_of_round(std::uint32_t round, const RecordedPart& part,
                                   const Outline& outline, Tick to, const Games& games) {
    std::optional<Tick> start;
    if (part.rounds + 1 < round) {
        const std::unique_ptr<ByteSource> source = part.open();
        Replay replay = run_to_end_of(round - 1, *source, outline, games);
        start = end_of_results(replay, to - 1);
    }
    for (const Outline::Mark& mark : outline.checkpoints) {
        if (mark.cause == CheckpointCause::restart && mark.tick < to) {
            start = std::max(start.value_or(0), mark.tick);
        }
    }
    return start;
}

bool ends_world(const Outline& outline, Tick after) {
    return outline.end == RecordingEnd::room_closed ||
           std::ranges::any_of(outline.checkpoints, [&](const Outline::Mark& mark) {
               return mark.cause == CheckpointCause::restart && mark.tick >= after;
           });
}

// Of so many parts, the first that is looked at.
std::size_t oldest_of(std::size_t parts) {
    return parts - std::min<std::size_t>(parts, RecordedRound::max_parts);
}

// Newest first. What the next part has taken over from, it may have undone, as after a crash.
bool world_ends_later(std::span<const RecordedPart> parts, const Outline& first, Tick after) {
    if (parts.back().header.game != parts.front().header.game) return true;
    Tick undone_from = max_recorded_tick;
    for (std::size_t i = parts.size(); i-- > oldest_of(parts.size());) {
        Outline outline = i == 0 ? first : outline_of(*parts[i].open());
        if (i + 1 < parts.size()) outline.end.reset();
        std::erase_if(outline.checkpoints,
                      [&](const Outline::Mark& mark) { return mark.tick >= undone_from; });
        if (ends_world(outline, after)) return true;
        undone_from = parts[i].first_tick;
    }
    return false;
}

bool has_same_rules(const RecordedPart& one, const RecordedPart& other) {
    return one.header.game == other.header.game &&
           one.header.rules_version == other.header.rules_version;
}

}  // namespace

std::vector<Stretch> stretches_of(const SourceOpener& open, Tick from, Tick to) {
    return stretches_within(outline_of(*open()), open, from, to);
}

RecordedPart::RecordedPart(SourceOpener opener) : open(std::move(opener)) {
    const std::unique_ptr<ByteSource> source = open();
    RecordingReader reader{*source};
    reader.next();
    header = reader.header();
    first_tick = reader.tick();
    rounds = reader.checkpoint().rounds;
}

std::optional<RecordedRound> find_round(std::span<const RecordedPart> parts, std::uint32_t round,
                                        const Games& games) {
    std::size_t count = parts.size();  // Of the parts up to the one in which it ends.
    while (count > 0 && parts[count - 1].rounds >= round) --count;
    if (count == 0) return std::nullopt;
    const RecordedPart& last = parts[count - 1];
    const std::unique_ptr<ByteSource> source = last.open();
    Outline outline = outline_of(*source);
    const Replay end = run_to_end_of(round, *source, outline, games);
    if (end.rounds() != round || !end.events().round_over) return std::nullopt;

    RecordedRound found;
    found.game = &end.simulation().level().game();
    found.world_has_ended = world_ends_later(parts.subspan(count - 1), outline, end.tick());
    Tick to = end.tick();
    for (std::size_t i = count; i-- > oldest_of(count);) {
        const RecordedPart& part = parts[i];
        if (!has_same_rules(part, last)) break;
        if (&part != &last) outline = outline_of(*part.open());
        const std::optional<Tick> start = start_of_round(round, part, outline, to, games);
        const std::vector<Stretch> earlier =
            stretches_within(outline, part.open, start.value_or(0), to);
        found.stretches.insert(found.stretches.begin(), earlier.begin(), earlier.end());
        if (start) break;
        to = part.first_tick;
    }
    return found.stretches.empty() ? std::nullopt : std::optional(std::move(found));
}

}  // namespace tickline
