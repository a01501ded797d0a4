#include "tools/replay/cut.hpp"

#include <fmt/format.h>

#include "base/cli/command.hpp"
#include "recording/clip.hpp"
#include "server/journal/posix_disk.hpp"
#include "tools/replay/moment.hpp"

namespace tickline {

int cut_file(const CutArguments& arguments, const Games& games) {
    const Excerpt excerpt = open_excerpt(arguments.excerpt, games);
    Replay replay{*excerpt.file, games};
    replay.seek(excerpt.from);
    RecordingHeader header = replay.reader().header();
    header.started_unix += (excerpt.from - excerpt.recording_start) / ticks_per_second;

    // Never over an existing file, which might be the recording itself.
    const std::unique_ptr<File> output = open_file(arguments.output, Disk::Access::create);
    std::uint64_t size = 0;
    try {
        const Tick last = write_clip(replay, header, excerpt.to, [&](Bytes bytes) {
            output->write(size, bytes);
            size += bytes.size();
        });
        fmt::print("{}: ticks {} to {} ({}), {} bytes\n", printable(arguments.output), excerpt.from,
                   last, format_length(last - excerpt.from), size);
    } catch (const std::exception& error) {
        std::filesystem::remove(arguments.output);
        throw std::runtime_error(
            fmt::format("{}: {}", printable(arguments.excerpt.file), error.what()));
    }
    return exit_done;
}

}  // namespace tickline
