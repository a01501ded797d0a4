#include "tools/replay/trace.hpp"

#include <fmt/format.h>

#include <map>

#include "base/cli/command.hpp"

namespace tickline {
namespace {

// Whole, and on one line whatever it holds.
std::string escaped(std::string_view text) {
    return printable(fmt::format("{:?}", text));
}

// A number takes as many digits as tell it from its neighbours.
struct ValueText {
    std::string operator()(const std::string& text) const { return escaped(text); }
    std::string operator()(auto number) const { return fmt::to_string(number); }
};

std::string input_text(const Input& input, const InputLayout& layout, Tick tick) {
    std::string text;
    for (std::size_t button = 0; button < layout.buttons.size(); ++button) {
        if (input.held(button)) text += (text.empty() ? "" : "+") + layout.buttons[button];
    }
    if (text.empty()) text = "-";
    for (std::size_t axis = 0; axis < layout.axes.size(); ++axis) {
        text += fmt::format(" {}={}", layout.axes[axis].name, input.axes[axis]);
        if (axis != layout.seen_axis()) continue;
        const double ticks_ago = input.axes[axis] * ticks_per_second / 1000.0;
        text += fmt::format(" (saw tick {:.2f})", static_cast<double>(tick) - ticks_ago);
    }
    return text;
}

class Tracer {
public:
    Tracer(const Replay& replay, const std::vector<std::string>& fields,
           const std::function<void(const std::string&)>& write)
        : replay_(replay), reader_(replay.reader()), wanted_(fields), write_(write) {}

    void trace_start() {
        line("level", escaped(reader_.level().name));
        for (const RecordedPlayer& player : reader_.players()) {
            line("player", who(player.slot) + (player.bot ? " bot" : ""));
        }
        trace_state();
    }

    void trace_tick() {
        if (reader_.decoded().requests().hold) return line("held", "no step");
        trace_inputs();
        trace_events();
        trace_state();
    }

    void trace_checkpoint() {
        using enum CheckpointCause;
        const CheckpointCause cause = reader_.checkpoint().cause;
        if (cause == periodic) return;
        if (cause == level_change) {
            line("level", escaped(reader_.level().name));
            return trace_state();
        }
        line(cause == gap ? "gap" : "restart",
             cause == gap ? "ticks before this may be missing" : "a new world");
        values_.clear();
        trace_start();
    }

    [[nodiscard]] const std::vector<std::string>& unmatched() const { return unmatched_; }

private:
    void trace_inputs() {
        const Requests& requests = reader_.decoded().requests();
        for (const PlayerInput& player : reader_.decoded().inputs()) {
            if (player.presence == Presence::joining) trace_join(player.slot, requests);
        }
        for (const auto& [slot, text] : requests.commands) {
            line("command", who(slot) + ' ' + escaped(text));
        }
        const InputLayout& layout = replay_.simulation().level().game().input;
        for (const PlayerInput& player : reader_.decoded().inputs()) {
            const bool leaves = player.presence == Presence::leaving;
            line(leaves ? "leave" : "input",
                 who(player.slot) + ' ' + input_text(player.input, layout, replay_.tick()));
        }
    }

    void trace_join(Slot slot, const Requests& requests) {
        const auto player = std::ranges::find(reader_.players(), slot, &RecordedPlayer::slot);
        const Joiner joiner = requests.joiner(slot);
        std::string text = who(slot) + (player->bot ? " bot" : "");
        if (!joiner.data.empty()) text += " data=" + escaped(joiner.data);
        if (!joiner.trusted.empty()) text += " trusted=" + escaped(joiner.trusted);
        line("join", text);
    }

    void trace_events() {
        const Events& events = replay_.events();
        for (const Remark& remark : events.remarks) line("remark", escaped(remark.text));
        if (!events.round_over) return;
        line("round", fmt::format("{} is over {}", replay_.rounds(), escaped(events.verdict)));
        for (const PlayerResult& result : events.results) {
            line("result", fmt::format("{} score={}{}", who(result.slot), result.score,
                                       result.finished ? " finished" : ""));
        }
    }

    // Only what has changed.
    void trace_state() {
        std::map<std::string, std::string> values;
        for (Field& field : replay_.simulation().fields()) {
            const auto begins_it = [&](const std::string& start) {
                return field.path.starts_with(start);
            };
            if (!wanted_.empty() && std::ranges::none_of(wanted_, begins_it)) continue;
            std::erase_if(unmatched_, begins_it);
            std::string value = std::visit(ValueText{}, field.value);
            const auto before = values_.find(field.path);
            if (before == values_.end() || before->second != value) {
                line("state", fmt::format("{} = {}", field.path, value));
            }
            values.emplace(std::move(field.path), std::move(value));
        }
        values_ = std::move(values);
    }

    // Names are kept, since the reader has dropped a player by the tick on which it leaves.
    std::string who(Slot slot) {
        const auto player = std::ranges::find(reader_.players(), slot, &RecordedPlayer::slot);
        if (player != reader_.players().end()) names_[slot] = player->name;
        return fmt::format("{} {}", slot, escaped(names_[slot]));
    }

    void line(std::string_view kind, const std::string& text) const {
        write_(fmt::format("{} {:<7} {}", replay_.tick(), kind, text));
    }

    const Replay& replay_;
    const RecordingReader& reader_;
    const std::vector<std::string>& wanted_;
    const std::function<void(const std::string&)>& write_;
    std::vector<std::string> unmatched_ = wanted_;
    std::map<std::string, std::string> values_;
    std::map<Slot, std::string> names_;
};

}  // namespace

void write_trace(Replay& replay, Tick last, const std::vector<std::string>& fields,
                 const std::function<void(const std::string&)>& write) {
    using Item = RecordingReader::Item;
    Tracer tracer{replay, fields, write};
    tracer.trace_start();
    while (replay.tick() < last) {
        const Tick before = replay.tick();
        Item item = Item::end;
        try {
            item = replay.next();
        } catch (const RecordingError& error) {
            const bool diverged = error.kind() == RecordingError::Kind::diverged;
            if (diverged && replay.tick() > before) tracer.trace_tick();
            throw;
        }
        if (item == Item::end || replay.tick() > last) break;
        if (item == Item::tick) tracer.trace_tick();
        if (item == Item::checkpoint) tracer.trace_checkpoint();
    }
    // Two traces with the same slip would otherwise pass for equal.
    if (!tracer.unmatched().empty()) {
        throw UsageError("--field: no field in those ticks begins with " +
                         quoted_text(tracer.unmatched().front()));
    }
}

int trace_file(const TraceArguments& arguments, const Games& games) {
    const Excerpt excerpt = open_excerpt(arguments.excerpt, games, 1);
    Replay replay{*excerpt.file, games, {}, excerpt.from};
    replay.advance_to(excerpt.from);
    try {
        write_trace(replay, excerpt.to, arguments.fields,
                    [](const std::string& line) { fmt::print("{}\n", line); });
    } catch (const RecordingError& error) {
        std::fflush(stdout);
        throw std::runtime_error(
            fmt::format("{}: {}", printable(arguments.excerpt.file), error.what()));
    }
    return exit_done;
}

}  // namespace tickline
