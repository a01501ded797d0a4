#include "tickline/window.hpp"

#include <fmt/format.h>

#include <SFML/System/Err.hpp>
#include <algorithm>
#include <sstream>

#include "base/cli/command.hpp"
#include "base/paths/resources.hpp"
#include "base/text.hpp"
#include "protocol/channel/keys.hpp"
#include "render-client/display.hpp"
#include "render-client/play.hpp"
#include "schemas/messages_generated.h"

namespace tickline::render {
namespace {

// The flags that need checking or converting before they are Settings.
struct Flags {
    std::string key;
    std::string assets;
    std::string inputs;
    std::string screenshot;
    std::string size;
    std::string bindings_file;
    std::vector<std::string> bindings;
    double latency_ms = 0;
    double jitter_ms = 0;
    double loss_percent = 0;
    std::int64_t fps = 240;
    bool no_predict = false;
    bool create = false;
    bool existing = false;
};

std::vector<Option> window_options(Settings& settings, Flags& flags) {
    using Range = Option::Range;
    ClientOptions& client = settings.client;
    return {
        {"server", &client.server, "The server to join", "HOST:PORT"},
        {"--room", &client.room, "The room to join, which is made if it does not exist", "NAME"},
        {"--name", &client.name, "Your name", "NAME"},
        {"--level", &client.level, "The level of a room that this join makes", "NAME"},
        {"--settings", &client.settings, "The game's settings for such a room", "NAME=VALUE,..."},
        {"--gather", &client.gather, "Make such a room wait for friends, with you as its host"},
        {"--create", &flags.create, "Refuse to enter a room that is open already"},
        {"--existing", &flags.existing, "Refuse to make the room"},
        {"--data", &client.data, "Text for the game's rules, such as a team or a class", "TEXT"},
        {"--spectate", &client.spectate, "Watch without taking a slot"},
        {"--password", &client.password, "The room's password", "TEXT"},
        {"--token", &client.token, "A join token from the server's operator", "JWT"},
        {"--key", &flags.key, "Refuse a server whose key has another fingerprint", "FINGERPRINT"},
        {"--fullscreen", &settings.fullscreen, "Fill the screen"},
        {"--size", &flags.size, "The window's size", "WIDTHxHEIGHT"},
        {"--fps", &flags.fps, "The most frames to draw in a second", "N", Range{1, 1000}},
        {"--mute", &settings.muted, "Start without sound"},
        {"--reduced-motion", &settings.reduced_motion,
         "No blinking, lookahead or drifting scenery"},
        {"--assets", &flags.assets, "Your own sheets and sounds, over the stock ones", "DIR"},
        {"--bind", &flags.bindings, "Rebind an action, as in jump=space,pad_0", "ACTION=KEYS"},
        {"--bindings", &flags.bindings_file, "A TOML file of bindings", "FILE"},
        {"--no-predict", &flags.no_predict, "Draw only what the server has sent"},
        {"--net-graph", &settings.net_graph, "Start with the net graph shown"},
        {"--latency", &flags.latency_ms, "Add this much to the round trip", "MS", Range{0, 5000}},
        {"--jitter", &flags.jitter_ms, "Vary the delay each way by this much", "MS",
         Range{0, 5000}},
        {"--loss", &flags.loss_percent, "Drop this share each way", "PERCENT", Range{0, 100}},
        {"--inputs", &flags.inputs, "Play this input script, along with your keys", "FILE"},
        {"--screenshot", &flags.screenshot, "Save the script's last frame and exit", "FILE"},
    };
}

sf::Vector2u parse_window_size(const std::string& text) {
    std::istringstream stream{text};
    sf::Vector2i size;
    char by = 0;
    stream >> size.x >> by >> size.y;
    if (!stream || !stream.eof() || (by != 'x' && by != 'X') || std::min(size.x, size.y) < 100 ||
        std::max(size.x, size.y) > 8192) {
        throw UsageError("--size must look like 1280x720, with each side from 100 to 8192");
    }
    return sf::Vector2u{size};
}

// Said now rather than after a long script.
void check_screenshot_path(const std::filesystem::path& file) {
    if (!equal_ignoring_case(file.extension().string(), ".png")) {
        throw UsageError("--screenshot must name a .png file");
    }
    if (!std::filesystem::is_directory(std::filesystem::absolute(file).parent_path())) {
        throw std::runtime_error(fmt::format("cannot write {}: no such folder", file.string()));
    }
}

Duration from_milliseconds(double milliseconds) {
    return std::chrono::round<Duration>(std::chrono::duration<double, std::milli>{milliseconds});
}

void apply_flags(const Flags& flags, Settings& settings) {
    if (!flags.key.empty()) {
        settings.client.pin = parse_fingerprint(flags.key);
        if (!settings.client.pin) {
            throw UsageError("--key must be the fingerprint that the server prints at start");
        }
    }
    if (!flags.size.empty()) settings.size = parse_window_size(flags.size);
    if (!flags.screenshot.empty()) check_screenshot_path(flags.screenshot);
    if (!flags.inputs.empty() && !std::filesystem::exists(flags.inputs)) {
        throw std::runtime_error(fmt::format("cannot read {}: no such file", flags.inputs));
    }
    if (!flags.bindings_file.empty()) settings.bindings = load_bindings(flags.bindings_file);
    for (const std::string& binding : flags.bindings) {
        try {
            parse_binding(binding, settings.bindings);
        } catch (const std::runtime_error& error) {
            throw UsageError(fmt::format("--bind {}: {}", excerpt(binding), error.what()));
        }
    }
    if (flags.create && flags.existing)
        throw UsageError("--create and --existing rule each other out");
    if (settings.client.gather && settings.client.room.empty()) {
        throw UsageError("--gather needs a --room, since the default room never waits");
    }
    if (flags.create) settings.client.intent = wire::Intent::create;
    if (flags.existing) settings.client.intent = wire::Intent::existing;
    if (flags.no_predict) settings.client.games = nullptr;
    settings.impairment = {.latency = from_milliseconds(flags.latency_ms),
                           .jitter = from_milliseconds(flags.jitter_ms),
                           .loss = flags.loss_percent / 100};
    settings.frame_interval = from_milliseconds(1000.0 / static_cast<double>(flags.fps));
    settings.script = flags.inputs;
    settings.screenshot = flags.screenshot;
    // Nobody is there to close the window.
    if (!flags.screenshot.empty()) settings.client.patience = std::chrono::minutes{1};
}

void find_folders(Settings& settings) {
    settings.stock_art = resource_dir() / "assets";
    try {
        settings.state_folder = default_data_dir().parent_path() / "tickline-client";
        settings.cache_folder = default_cache_dir() / "art";
    } catch (const std::runtime_error&) {
        fmt::print(stderr, "warning: without HOME, no server's key is remembered or art fetched\n");
    }
}

}  // namespace
}  // namespace tickline::render

int tickline::run_window(const Games& games, int argc, const char* const* argv) {
    render::Settings settings;
    settings.client.games = &games;
    render::Flags flags;
    const auto run = [&] {
        render::apply_flags(flags, settings);
        sf::err().rdbuf(nullptr);  // Each failure that matters is reported in our own words.
        render::find_folders(settings);
        const auto manifest = render::load_manifest(settings.stock_art, flags.assets);
        const auto display = render::require_display();
        render::play(settings, manifest);
        return exit_done;
    };
    const std::string name =
        argc > 0 ? std::filesystem::path{argv[0]}.filename().string() : "tickline-client";
    return run_command({.name = name,
                        .help = "Play or watch a match on a Tickline server",
                        .options = render::window_options(settings, flags),
                        .run = run},
                       argc, argv);
}
