#include "tools/load/pilot.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "recording/error.hpp"
#include "tools/load/named_file.hpp"

namespace tickline::load {

Repertoire::Repertoire(const Plan& plan) : script_file_(plan.script_file) {
    if (!script_file_.empty()) script_text_ = read_named_file(script_file_, max_script_bytes);
    if (plan.recording_file.empty()) return;

    const std::string file = read_named_file(plan.recording_file, max_recording_bytes);
    try {
        recorded_ = read_recorded_play(
            MemorySource{{reinterpret_cast<const std::uint8_t*>(file.data()), file.size()}});
    } catch (const RecordingError& error) {
        throw std::runtime_error(fmt::format("{}: {}", plan.recording_file, error.what()));
    }
    if (recorded_.scripts.empty()) {
        throw std::runtime_error(plan.recording_file + ": nobody in it touches a control");
    }
}

const Script* Repertoire::script_for(const ClientRoom& session, std::size_t player) {
    if (!recorded_.scripts.empty()) {
        if (session.game != recorded_.game) {
            throw std::runtime_error(fmt::format(
                "the recording is of {}, but level {} is of {}", quoted_text(recorded_.game),
                quoted_text(session.level), quoted_text(session.game)));
        }
        if (session.input.buttons != recorded_.buttons) {
            throw std::runtime_error("the recording has other buttons than the server's game");
        }
        return &recorded_.scripts[player % recorded_.scripts.size()];
    }
    if (script_file_.empty()) return nullptr;

    const std::scoped_lock lock{mutex_};
    Script& script = by_game_[session.game];
    if (script.length() == 0) script = parse_script(script_text_, session.input, script_file_);
    if (script.length() == 0) throw std::runtime_error(script_file_ + " holds no input");
    return &script;
}

void Pilot::prepare(const Script* script, const GameType* game) {
    script_ = script;
    play_ = game != nullptr ? game->play : nullptr;
    prepared_ = true;
}

Input Pilot::next(Client& client) {
    if (!prepared_) return {};
    const Tick tick = played_++;
    if (script_ != nullptr) {
        const Tick line = (tick % script_->length()) + 1;
        for (const Script::Command& sent : script_->commands_at(line)) client.command(sent.text);
        return script_->at(line);
    }
    if (tick % think_every_ticks == 0) {
        const ClientRoom& session = *client.session();
        if (const Level* level = client.level()) {
            bot_.held = level->play(bot_, client.latest_scene(), session.slot);
        } else {
            bot_.held = play_ != nullptr ? play_(bot_, client.latest_scene(), session.slot)
                                         : play_at_random(bot_, session.input);
        }
        if (!bot_.command.empty()) client.command(std::exchange(bot_.command, {}));
    }
    return bot_.held;
}

}  // namespace tickline::load
