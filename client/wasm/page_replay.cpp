// A replay in a WebAssembly module. web-client/src/replay/projector.ts is the other side of these
// calls. A recording that is damaged, or that diverges, traps.

#include <optional>

#include "recording/film.hpp"
#include "tickline/program.hpp"

extern "C" void page_reply(const void* bytes, std::size_t size);

namespace tickline {
namespace {

struct OpenClip {
    Games games = program_games();
    std::vector<std::uint8_t> bytes;
    std::optional<MemorySource> source;
    std::optional<Replay> replay;
    std::shared_ptr<const Level> level;  // The clip before's, which is most likely this one's too.
};

OpenClip& open_clip() {
    static OpenClip only;
    return only;
}

Replay& replay_at(double moment) {
    const auto tick = static_cast<Tick>(moment);
    Replay& replay = *open_clip().replay;
    // Playing on is quicker than a seek, which starts from a checkpoint.
    if (replay.tick() != tick) replay.seek(tick);
    return replay;
}

}  // namespace

extern "C" {

// Where the page puts a recording in its plain form, which replaces the one before.
std::uint8_t* replay_buffer(std::size_t size) {
    OpenClip& clip = open_clip();
    if (clip.replay) clip.level = clip.replay->simulation().level().shared_from_this();
    clip.replay.reset();
    clip.bytes.resize(size);
    return clip.bytes.data();
}

// False if this module lacks its rules.
bool replay_open() {
    OpenClip& clip = open_clip();
    const MemorySource& source = clip.source.emplace(clip.bytes);
    const RecordingHeader header = RecordingReader{source}.header();
    if (clip.games.find(header.game, header.rules_version) == nullptr) return false;
    clip.replay.emplace(source, clip.games, clip.level);
    return true;
}

// Ticks are doubles, as the page has them.
void replay_read_film(double from, double to, Slot player, bool reveal) {
    const std::vector<std::uint8_t> film =
        make_film(replay_at(from), static_cast<Tick>(to), {player, reveal});
    page_reply(film.data(), film.size());
}

void replay_read_stage(double from) {
    Replay& replay = *open_clip().replay;
    replay.rewind_to(static_cast<Tick>(from));
    const std::vector<std::uint8_t> stage = film_stage(replay);
    page_reply(stage.data(), stage.size());
}

}  // extern "C"

}  // namespace tickline
