#include <algorithm>
#include <set>

#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tickline/testing.hpp"

namespace tickline::hiking {
namespace {

using Kind = GameFault::Kind;

enum class Bug : std::uint8_t {
    none,
    view_forgets_the_cooldown,
    view_forgets_the_pace,
    view_holds_the_wolves,
    join_counts_outside,
    command_counts_outside,
    command_trusts_its_text,
    shows_a_global,
    upgrade_is_invalid,
};

Bug bug = Bug::none;
int outside = 0;

struct Reached {
    std::set<std::string> commands, names;
    std::set<int> seen;
    int bites = 0;
    bool bot_joined = false, bot_saw_a_wolf = false;
} reached;

// Hikers, and wolves that the game steers. The hike starts when all are ready, the wolves too.
struct FirstHike {
    static constexpr std::string_view name = "hike";
    static constexpr std::uint32_t rules_version = 1;

    struct Level {};
    struct Hiker {
        bool present = false, ready = false;
        std::int32_t x = 0, wounds = 0, boots = 0, cooldown = 0;
        TICKLINE_FIELDS(present, ready, x, wounds, boots, cooldown)
    };
    struct Wolf {
        float x = 0;
        std::int32_t asleep = 200;
        TICKLINE_FIELDS(x, asleep)
    };
    struct World {
        bool started = false;
        std::int32_t pace = 1;
        std::array<Hiker, 2> hikers{};
        std::vector<Wolf> wolves = {{500}, {-900}};
        TICKLINE_FIELDS(started, pace, hikers, wolves)
    };

    static InputLayout input() { return {{"leap"}, {{"seen", AxisSource::seen, 0, 200}}}; }
    static Level read_level(LevelReader&) { return {}; }
    static Stage stage(const Level&) { return {.sprites = {{"shape/disc"}}}; }
    static World start(const Level&, std::uint32_t) { return {}; }
    static bool valid(const World& world, const Level&) { return world.pace > 0; }
    static void configure(World& world, const Level&, LevelReader& settings) {
        world.pace = settings.integer("pace", 1, {1, 3});
    }
    static Seats seats(const World&, const Level&) { return {2, 2}; }
    static std::string refuse(const World&, const Level&, const Joiner& joiner) {
        return joiner.trusted == "banned" ? "Not you." : "";
    }
    static void join(World& world, const Level&, Slot slot, const Joiner& joiner) {
        world.hikers.at(slot) = {.present = true};
        if (bug == Bug::join_counts_outside) world.hikers.at(slot).boots = ++outside;
        reached.names.insert(joiner.name);
        reached.bot_joined |= joiner.bot;
    }
    static void command(World& world, const Level&, Slot slot, std::string_view text, Events&) {
        reached.commands.emplace(text);
        Hiker& hiker = world.hikers.at(slot);
        if (text == "ready") hiker.ready = true;
        if (text == "buy boots") hiker.boots += bug == Bug::command_counts_outside ? ++outside : 1;
        if (bug == Bug::command_trusts_its_text)
            hiker.boots = static_cast<unsigned char>(text.at(3));
    }

    static void step(World& world, const Level&, std::span<const PlayerInput> inputs, Events&) {
        bool ready = true;
        for (Wolf& wolf : world.wolves) {
            if (wolf.asleep > 0) --wolf.asleep;
            ready = ready && wolf.asleep == 0;
        }
        for (const auto& [slot, presence, input] : inputs) {
            Hiker& hiker = world.hikers.at(slot);
            hiker.present = presence != Presence::leaving;
            ready = ready && hiker.ready;
            reached.seen.insert(input.axes[0]);
            if (world.started) hike(world, hiker, input);
        }
        world.started |= ready;
    }
    static void hike(World& world, Hiker& hiker, const Input& input) {
        hiker.x += world.pace;
        if (hiker.cooldown > 0) --hiker.cooldown;
        if (input.held(0) && hiker.cooldown == 0) hiker.x += 20, hiker.cooldown = 30;
        for (Wolf& wolf : world.wolves) {
            const float gap = static_cast<float>(hiker.x) - wolf.x;
            wolf.x += std::clamp(gap, -7.0F, 7.0F);
            if (std::abs(gap) >= 10) continue;
            ++hiker.wounds, ++reached.bites;
            wolf.x -= 700;
        }
    }

    static void pose(const World& world, const Level&, Scene& scene) {
        scene.phase = world.started ? Phase::playing : Phase::countdown;
        for (Slot slot = 0; slot < world.hikers.size(); ++slot) {
            if (!world.hikers[slot].present) continue;
            const Point at{static_cast<float>(world.hikers[slot].x), 0};
            scene.entities.push_back({.id = slot, .owner = slot, .position = at});
            scene.players.push_back({.slot = slot, .entity = slot});
        }
        EntityId id = 10;
        for (const Wolf& wolf : world.wolves) {
            scene.entities.push_back({.id = id++, .position = {wolf.x, 0}});
        }
    }
    static bool visible(const World&, const Level&, Viewpoint, const Entity& entity) {
        return entity.owner != no_slot;
    }
    static void show(const World&, const Level&, Slot, std::vector<Widget>& widgets) {
        widgets.push_back({.kind = Widget::Kind::button, .text = "Boots", .command = "buy boots"});
        if (bug == Bug::shows_a_global) widgets.back().text = std::to_string(++outside);
    }
    static Input play(Bot& bot, const Level&, const Scene& scene, Slot) {
        if (scene.phase == Phase::countdown) bot.command = "ready";
        reached.bot_saw_a_wolf |= scene.entity(10) != nullptr;
        return Input{}.hold(0);
    }

    static void view(auto& world, Slot slot, auto& visit) {
        auto& hiker = world.hikers.at(slot);
        visit(world.started, hiker.present, hiker.ready, hiker.x, hiker.wounds, hiker.boots);
        if (bug != Bug::view_forgets_the_cooldown) visit(hiker.cooldown);
        if (bug != Bug::view_forgets_the_pace) visit(world.pace);
        if (bug == Bug::view_holds_the_wolves) visit(world.wolves);
    }
    static void save_view(const World& world, const Level&, Slot slot, StateWriter& out) {
        view(world, slot, out);
    }
    static void load_view(World& world, const Level&, Slot slot, StateReader& in) {
        world.wolves.clear();
        view(world, slot, in);
    }
};

struct Hike : FirstHike {
    static constexpr std::uint32_t rules_version = 2;
    using Previous = FirstHike;

    static World upgrade(const World& old, const Level&) {
        World world = old;
        if (bug == Bug::upgrade_is_invalid) world.pace = 0;
        return world;
    }
};

std::optional<GameFault> check_hike(Bug with, DeterminismOptions options = {.settings = "pace=2"}) {
    bug = with;
    outside = 0;
    reached = {};
    options.ticks = 1200;
    const test::TempDir folder;
    test::write_file(folder / "woods.toml", "format_version = 1");
    return check_determinism(Games{}.add<Hike>(), folder / "woods.toml", options);
}

}  // namespace

TEST_CASE("a game's own creatures and its ready check are interference, not faults") {
    const auto seed = GENERATE(range(1U, 6U));
    CAPTURE(seed);
    const auto fault = check_hike(Bug::none, {.players = 1, .seed = seed});
    CHECK((fault ? fault->message : "no fault") == "no fault");
    CHECK(reached.bites > 10);
}

TEST_CASE("the check reaches a game's joiners, bots, commands and seen axis") {
    const std::vector<Joiner> joiners{{"Ada"}, {.name = "Eve", .trusted = "banned"}};
    for (std::uint32_t seed = 1; seed < 10; ++seed) {
        REQUIRE_FALSE(
            check_hike(Bug::none, {.seed = seed, .joiners = joiners, .commands = {"wave"}}));
        if (reached.bot_joined) break;
    }
    CHECK(reached.bot_joined);
    CHECK(reached.names == std::set<std::string>{"Ada", "Bot 2"});
    for (const char* sent : {"ready", "buy boots", "wave"}) CHECK(reached.commands.contains(sent));
    CHECK(reached.seen.size() > 100);
    CHECK_FALSE(reached.bot_saw_a_wolf);
}

TEST_CASE("each bug in an optional part is caught, and its field is named") {
    struct Case {
        Bug bug;
        Kind kind;
        const char* says;
    };
    const Case broken = GENERATE(values<Case>({
        {Bug::view_forgets_the_cooldown, Kind::view_not_saved, "view differs in hikers[1].x: "},
        {Bug::view_forgets_the_pace, Kind::view_not_saved, "view differs in hikers[1].x: "},
        {Bug::view_holds_the_wolves, Kind::view_gives_away, "where a hidden entity is"},
        {Bug::join_counts_outside, Kind::not_deterministic, "world differs in hikers[0].boots: "},
        {Bug::command_counts_outside, Kind::not_deterministic, "].boots: "},
        {Bug::command_trusts_its_text, Kind::broken_rule, "it throws"},
        {Bug::shows_a_global, Kind::not_deterministic, "what show() gives differs"},
        {Bug::upgrade_is_invalid, Kind::world_not_saved, "upgrade()"},
    }));
    CAPTURE(static_cast<int>(broken.bug));
    const auto fault = check_hike(broken.bug);
    REQUIRE(fault);
    CHECK(fault->kind == broken.kind);
    CHECK_THAT(fault->message, ContainsSubstring(broken.says));
}

TEST_CASE("a check that could play nothing does not pass") {
    const auto unset = check_hike(Bug::none, {.settings = "pace=9"});
    REQUIRE(unset);
    CHECK_THAT(unset->message, ContainsSubstring("pace"));
    const auto empty = check_hike(Bug::none, {.joiners = {{.name = "Eve", .trusted = "banned"}}});
    REQUIRE(empty);
    CHECK_THAT(empty->message, ContainsSubstring("nobody has got in (\"Not you.\")"));
}

}  // namespace tickline::hiking
