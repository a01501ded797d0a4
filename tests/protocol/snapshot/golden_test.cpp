#include <fmt/format.h>

#include <sstream>

#include "tests/protocol/snapshot/rig.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"

namespace tickline::test {
namespace {

std::string json_list(const auto& items, const auto& to_json) {
    std::string text;
    for (const auto& item : items) text += (text.empty() ? "" : ",") + to_json(item);
    return "[" + text + "]";
}

std::string json_of_decoded(const SnapshotDecoder& decoder) {
    Scene scene;
    std::vector<Tick> ticks;
    decoder.read_scene(scene, ticks);
    auto from = ticks.begin();
    const std::string entities = json_list(scene.entities, [&](const Entity& e) {
        return fmt::format("[{},{},{},{},{},{},{},{},{},{},{},{},{},{}]", e.id, e.parent, e.owner,
                           e.sprite, e.frame, e.layer, e.flags, e.generation, e.tint, e.position.x,
                           e.position.y, e.rotation, e.scale, *from++);
    });
    const std::string players = json_list(scene.players, [](const PlayerView& p) {
        return fmt::format("[{},{},{},{}]", p.slot, p.entity, p.score, static_cast<int>(p.status));
    });
    const std::string cues = json_list(decoder.new_cues(), [](const TimedCue& timed) {
        return fmt::format("[{},{},{}]", timed.tick, timed.cue.sound, timed.cue.player);
    });
    const PlayerView* watched = scene.player(decoder.watched());
    const PlayerView view = watched != nullptr ? *watched : PlayerView{};
    const InputReport& report = decoder.input_report();
    return fmt::format(
        R"(,"tick":{},"subset":{},"phase":{},"seconds_left":{},"watched":{},)"
        R"("view":[{},{},{},{},{},{},{},{}],"input":[{},{},{}],"cues":{},"players":{},"entities":{})",
        decoder.tick(), decoder.is_subset(), static_cast<int>(scene.phase), scene.seconds_left,
        decoder.watched(), view.camera.x, view.camera.y, view.steady_camera.x, view.steady_camera.y,
        view.hud[0], view.hud[1], view.hud[2], view.hud[3], report.newest_tick,
        report.lead / std::chrono::milliseconds{1}, report.on_time, cues, players, entities);
}

std::string golden_line(const Message& message, Decoded outcome, const SnapshotDecoder& decoder) {
    constexpr std::array names{"fresh", "partial", "stale"};
    std::string hex;
    for (const std::uint8_t byte : message) hex += fmt::format("{:02x}", byte);
    return fmt::format(R"({{"message":"{}","outcome":"{}"{}}})", hex,
                       names.at(static_cast<std::size_t>(outcome)),
                       outcome == Decoded::fresh ? json_of_decoded(decoder) : "");
}

Message message_of_line(const std::string& line) {
    Message message;
    for (std::size_t at = line.find(':') + 2; line[at] != '"'; at += 2) {
        message.push_back(std::stoi(line.substr(at, 2), nullptr, 16));
    }
    return message;
}

std::vector<std::string> golden_lines(const std::string& name) {
    std::istringstream file(read_file(source_dir() / "tests/golden" / name));
    std::vector<std::string> lines;
    for (std::string line; std::getline(file, line);) lines.push_back(line);
    return lines;
}

// Full snapshots in one part, several and as subsets, then every kind of delta and age.
std::vector<std::string> play_golden_match() {
    using namespace std::chrono_literals;
    Rig rig({.seed = 3, .players = 2, .shots = 2, .chaotic = true}, (1LL << 32) - 30, 16'000);
    std::vector<std::string> lines;
    rig.on_decoded = [&](const Message& message, Decoded outcome) {
        lines.push_back(golden_line(message, outcome, rig.decoder));
    };
    rig.up.loss = 1;
    rig.run(3);
    rig.crowd.settings.shots = 24;
    rig.run(4);
    rig.crowd.settings.shots = 32;
    rig.run(6);
    rig.up.loss = 0;
    rig.down.duplicates = 0.1F;
    rig.run(14);
    rig.crowd.settings.shots = 3;
    rig.run(10);
    rig.watched = 1;
    for (const int gap : {1, 2, 4, 8, 30}) {
        rig.down.loss = 1;
        rig.run(gap);
        rig.down.loss = 0;
        rig.run(3);
    }
    return lines;
}

}  // namespace

TEST_CASE("the golden messages decode to the golden scenes") {
    SnapshotDecoder decoder;
    decoder.start(Rig::epoch);
    const std::vector<std::string> lines = golden_lines("snapshots.jsonl");
    REQUIRE(lines.size() > 30);
    for (const std::string& line : lines) {
        const Message message = message_of_line(line);
        const Decoded outcome = decoder.decode(message);
        REQUIRE(golden_line(message, outcome, decoder) == line);
    }
}

// How a FlatBuffers table is laid out is the library's choice, so only deltas are compared.
TEST_CASE("the server still writes the golden deltas") {
    const std::vector<std::string> written = play_golden_match();
    std::string text;
    for (const std::string& line : written) text += line + "\n";
    const auto copy = binary_dir() / "snapshots.jsonl";
    write_file(copy, text);
    INFO("after a deliberate change of the format, the new file is " << copy);

    const std::vector<std::string> golden = golden_lines("snapshots.jsonl");
    REQUIRE(written.size() == golden.size());
    for (std::size_t i = 0; i < golden.size(); ++i) {
        if (is_delta(message_of_line(golden[i]))) REQUIRE(written[i] == golden[i]);
    }
}

}  // namespace tickline::test
