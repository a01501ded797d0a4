#include <fmt/format.h>

#include <algorithm>
#include <iostream>

#include "base/plain_text.hpp"
#include "sim/import/load_file.hpp"
#include "sim/level/settings.hpp"
#include "sim/script/script.hpp"
#include "tools/levels/command.hpp"

namespace tickline {
namespace {

struct SimOptions {
    std::string level;
    std::string inputs;
    std::int64_t seed = 0;
    std::string settings;
    Joiner joiner = Requests{}.joiner(0);
};

constexpr Slot scripted_slot = 0;

// The columns for a game that has none of its own. They are empty while the player has no entity.
constexpr std::string_view pose_header = "x,y,frame,rotation";

std::string pose_row(const Scene& scene) {
    const PlayerView* player = scene.player(scripted_slot);
    const Entity* entity = player != nullptr ? scene.entity(player->entity) : nullptr;
    if (entity == nullptr) return ",,,";
    return fmt::format("{:.9g},{:.9g},{},{:.9g}", entity->position.x, entity->position.y,
                       entity->frame, entity->rotation);
}

bool completes_level(const Scene& scene, const Events& events) {
    const PlayerView* player = scene.player(scripted_slot);
    return (player != nullptr && player->status == PlayerStatus::finished) ||
           std::ranges::any_of(events.results, &PlayerResult::finished) || events.change_level ||
           events.room_over;
}

// As a room would be just before it takes in the player.
std::unique_ptr<Simulation> open_world(const Level& level, const SimOptions& options) {
    const Joiner& joiner = options.joiner;
    for (const std::string& text : {joiner.name, joiner.data, joiner.trusted}) {
        if (text.size() <= max_join_data_bytes && is_plain_text(text)) continue;
        throw UsageError(
            fmt::format("--name, --join-data and --trusted are each one line of at "
                        "most {} bytes",
                        max_join_data_bytes));
    }
    std::unique_ptr<Simulation> world = level.start(static_cast<std::uint32_t>(options.seed));
    const std::string wrong = apply_settings(*world, options.settings);
    if (!wrong.empty()) throw UsageError(wrong);
    const std::string refusal = world->refuse(joiner);
    if (!refusal.empty())
        throw std::runtime_error("the game refuses the player: " + printable(refusal));
    return world;
}

void print_trace(const Level& level, const Script& script, const SimOptions& options) {
    const std::string_view header = level.game().trace_header;
    const std::unique_ptr<Simulation> simulation = open_world(level, options);
    Requests requests{.joins = {{scripted_slot, options.joiner}}};
    Events events;
    Scene scene;
    std::cout << "tick," << (header.empty() ? pose_header : header) << '\n';
    for (Tick tick = 1; tick <= script.length() && std::cout; ++tick) {
        const PlayerInput input{scripted_slot, tick == 1 ? Presence::joining : Presence::playing,
                                script.at(tick)};
        for (const Script::Command& command : script.commands_at(tick)) {
            requests.commands.push_back({scripted_slot, command.text});
        }
        simulation->step({&input, 1}, requests, events);
        requests.clear();
        for (const Remark& remark : events.remarks) {
            std::cerr << "On tick " << tick << " the game says: " << printable(remark.text) << '\n';
        }
        simulation->pose(scene);
        std::cout << tick << ','
                  << (header.empty() ? pose_row(scene) : simulation->trace_row(scripted_slot))
                  << '\n';
        if (completes_level(scene, events)) {
            std::cerr << "The level was completed on tick " << tick << ".\n";
            break;
        }
    }
    if (!std::cout.flush()) throw std::runtime_error("the output could not be written");
}

int run_sim(const Games& games, const SimOptions& options) {
    const LoadedLevel loaded = load_level_file(games, options.level);
    for (const Diagnostic& diagnostic : loaded.diagnostics) {
        std::cerr << describe(diagnostic, options.level) << '\n';
    }
    if (!loaded.level) return exit_failed;
    const Script script = load_script(options.inputs, loaded.level->game().input);
    if (script.length() == 0) std::cerr << options.inputs << ": warning: has no line to play\n";
    print_trace(*loaded.level, script, options);
    return exit_done;
}

}  // namespace

Command sim_command(const Games& games) {
    const auto options = std::make_shared<SimOptions>();
    return {.name = "sim",
            .help = "Play an input script without a network and print each tick as CSV",
            .options = {{.name = "--level",
                         .value = &options->level,
                         .help = "The level to play",
                         .placeholder = "FILE",
                         .required = true},
                        {.name = "--inputs",
                         .value = &options->inputs,
                         .help = "The input script, with lines such as \"30 right+up\"",
                         .placeholder = "FILE",
                         .required = true},
                        {.name = "--seed",
                         .value = &options->seed,
                         .help = "Seeds the game's random draws",
                         .range = Option::Range{0, UINT32_MAX}},
                        {.name = "--settings",
                         .value = &options->settings,
                         .help = "The room's settings, such as \"goal=5, mode=night\"",
                         .placeholder = "TEXT"},
                        {.name = "--name",
                         .value = &options->joiner.name,
                         .help = "The player's name",
                         .placeholder = "NAME"},
                        {.name = "--join-data",
                         .value = &options->joiner.data,
                         .help = "What the player's client sends with its join",
                         .placeholder = "TEXT"},
                        {.name = "--trusted",
                         .value = &options->joiner.trusted,
                         .help = "The claim \"data\" of the player's token",
                         .placeholder = "TEXT"}},
            .run = [&games, options] { return run_sim(games, *options); }};
}

}  // namespace tickline
