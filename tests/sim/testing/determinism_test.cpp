#include "games/ctf/register.hpp"
#include "games/platformer/register.hpp"
#include "games/ship/register.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/files.hpp"
#include "tickline/testing.hpp"

namespace tickline {
namespace {

using Kind = GameFault::Kind;

enum class Bug : std::uint8_t {
    none,
    counts_calls,
    counts_matches,
    shares_a_global,
    poses_a_global,
    cues_a_global,
    forgets_a_timer,
    forgets_the_seed,
    forgets_what_only_pose_reads,
    forgets_who_left,
    rejects_its_own_world,
    view_forgets_the_wind,
    view_forgets_what_only_pose_reads,
    view_loads_into_slot_zero,
    throws,
    names_a_missing_sprite,
    names_a_missing_sound,
    plays_too_loud,
    divides_by_zero,
};

constexpr int bad_tick = 137;
Bug bug = Bug::none;
int outside = 0;

// Walkers in a wind. Each bug lies in wait until bad_tick, where it can.
struct Walkers {
    static constexpr std::string_view name = "walkers";
    static constexpr std::uint32_t rules_version = 1;

    struct Level {};
    struct Walker {
        bool present = false;
        std::int32_t x = 0;
        void fields(auto& visit) { visit(present, x); }
    };
    struct World {
        std::int32_t tick = 0;
        std::int32_t timer = 0;
        std::int32_t wind = 0;
        std::int32_t departures = 0;
        std::uint32_t seed = 0;
        std::uint8_t frame = 0;
        std::array<Walker, 4> walkers{};

        void fields(auto& visit) {
            visit(tick, wind, walkers);
            if (bug != Bug::forgets_a_timer) visit(timer);
            if (bug != Bug::forgets_the_seed) visit(seed);
            if (bug != Bug::forgets_what_only_pose_reads) visit(frame);
            if (bug != Bug::forgets_who_left) visit(departures);
        }
    };

    static InputLayout input() { return {{"go"}}; }
    static Level read_level(LevelReader&) { return {}; }
    static Stage stage(const Level&) {
        return {.sprites = {{"shape/disc"}},
                .sounds = {{"a"}, {"b"}},
                .music_volume = bug == Bug::plays_too_loud ? 2.0F : 0.0F};
    }
    static World start(const Level&, std::uint32_t seed) {
        if (bug == Bug::counts_matches) ++outside;
        if (bug == Bug::shares_a_global) outside = 0;
        return {.seed = seed};
    }

    static void step(World& world, const Level&, std::span<const PlayerInput> inputs,
                     Events& events) {
        if (++world.timer == bad_tick) ++world.wind;
        if (++world.tick == bad_tick) {
            world.wind += static_cast<int>(world.seed);
            world.frame = 1;
            misbehave(world, events);
        }
        for (const PlayerInput& player : inputs) {
            Walker& walker = world.walkers.at(player.slot);
            walker.present = player.presence != Presence::leaving;
            walker.x += world.wind + world.departures + (player.input.held(0) ? 1 : 0);
            if (!walker.present) ++world.departures;
        }
    }

    static void misbehave(World& world, Events& events) {
        if (bug == Bug::counts_calls || bug == Bug::shares_a_global) world.wind += ++outside;
        if (bug == Bug::counts_matches) world.wind += outside;
        if (bug == Bug::cues_a_global) events.cues.push_back({std::uint8_t(++outside % 2)});
        if (bug == Bug::names_a_missing_sound) events.cues.push_back({2});
        if (bug == Bug::throws) throw std::runtime_error("out of cheese");
    }

    static void pose(const World& world, const Level&, Scene& scene) {
        for (Slot slot = 0; slot < world.walkers.size(); ++slot) {
            if (!world.walkers[slot].present) continue;
            Entity entity{.id = slot, .owner = slot, .frame = world.frame};
            entity.position.x = static_cast<float>(world.walkers[slot].x);
            if (world.tick == bad_tick) {
                if (bug == Bug::poses_a_global) entity.rotation = static_cast<float>(++outside);
                if (bug == Bug::names_a_missing_sprite) entity.sprite = 1;
                if (bug == Bug::divides_by_zero) entity.scale /= entity.position.y;
            }
            scene.entities.push_back(entity);
            scene.players.push_back({.slot = slot, .entity = slot});
        }
    }

    static void view(auto& world, Slot slot, auto& visit) {
        visit(world.tick, world.timer, world.departures, world.seed, world.walkers.at(slot));
        if (bug != Bug::view_forgets_the_wind) visit(world.wind);
        if (bug != Bug::view_forgets_what_only_pose_reads) visit(world.frame);
    }
    static void save_view(const World& world, const Level&, Slot slot, StateWriter& out) {
        view(world, slot, out);
    }
    static void load_view(World& world, const Level&, Slot slot, StateReader& in) {
        view(world, bug == Bug::view_loads_into_slot_zero ? Slot{0} : slot, in);
    }
    static bool valid(const World& world, const Level&) {
        return bug != Bug::rejects_its_own_world || world.tick < bad_tick;
    }
};

struct TooManyButtons : Walkers {
    static InputLayout input() { return {std::vector<std::string>(max_buttons + 1, "go")}; }
};

std::optional<GameFault> check_walkers(Bug with, const DeterminismOptions& options = {.ticks = 300},
                                       std::string_view level = "format_version = 1") {
    bug = with;
    outside = 0;
    const test::TempDir folder;
    test::write_file(folder / "field.toml", level);
    return check_determinism(Games{}.add<Walkers>(), folder / "field.toml", options);
}

}  // namespace

TEST_CASE("a sound game has no fault") {
    CHECK_FALSE(check_walkers(Bug::none, {}));
}

TEST_CASE("each bug is caught as what it is, on the tick where it first shows") {
    struct Case {
        Bug bug;
        Kind kind;
        const char* says;
        Tick tick = bad_tick;
    };
    const Case broken = GENERATE(values<Case>({
        {Bug::counts_calls, Kind::not_deterministic, "the saved world differs from byte 4"},
        {Bug::counts_matches, Kind::not_deterministic, "differs from the first match's"},
        {Bug::shares_a_global, Kind::not_deterministic, "the saved world differs"},
        {Bug::poses_a_global, Kind::not_deterministic, "entity 0 is posed differently"},
        {Bug::cues_a_global, Kind::not_deterministic, "the cues differ"},
        {Bug::forgets_a_timer, Kind::world_not_saved, "fields()"},
        {Bug::forgets_the_seed, Kind::world_not_saved, "the saved world differs"},
        {Bug::forgets_what_only_pose_reads, Kind::world_not_saved, "entity 0"},
        {Bug::rejects_its_own_world, Kind::world_not_saved, "does not load"},
        {Bug::view_forgets_the_wind, Kind::view_not_saved, "view differs", bad_tick + 1},
        {Bug::view_forgets_what_only_pose_reads, Kind::view_not_saved, "entity 2"},
        {Bug::view_loads_into_slot_zero, Kind::view_not_saved, "slot 2's view", 1},
        {Bug::throws, Kind::broken_rule, "out of cheese"},
        {Bug::names_a_missing_sprite, Kind::broken_rule, "sprite 1"},
        {Bug::names_a_missing_sound, Kind::broken_rule, "sound 2"},
        {Bug::divides_by_zero, Kind::broken_rule, "not a finite number"},
    }));
    CAPTURE(static_cast<int>(broken.bug));
    const auto fault = check_walkers(broken.bug);
    REQUIRE(fault);
    CHECK(fault->kind == broken.kind);
    CHECK(fault->tick == broken.tick);
    CHECK_THAT(fault->message, ContainsSubstring("On tick " + std::to_string(broken.tick) + " "));
    CHECK_THAT(fault->message, ContainsSubstring(broken.says));
}

TEST_CASE("a stage that clients would refuse is a fault of the level") {
    const auto fault = check_walkers(Bug::plays_too_loud);
    REQUIRE(fault);
    CHECK(fault->kind == Kind::bad_level);
    CHECK_THAT(fault->message, ContainsSubstring("a music volume"));
}

TEST_CASE("players leave during the check") {
    const auto fault = check_walkers(Bug::forgets_who_left, {});
    REQUIRE(fault);
    CHECK(fault->kind == Kind::world_not_saved);
    CHECK_FALSE(check_walkers(Bug::forgets_who_left, {.players = 1}));
}

TEST_CASE("a level that does not load is a fault, and a wrong option an exception") {
    const auto fault = check_walkers(Bug::none, {}, "format_version = 1\nwnid = 3");
    REQUIRE(fault);
    CHECK(fault->kind == Kind::bad_level);
    CHECK_THAT(fault->message, ContainsSubstring("field.toml:2: error: wnid"));
    CHECK_THROWS_AS(check_walkers(Bug::none, {.ticks = 0}), std::invalid_argument);
    CHECK_THROWS_AS(check_walkers(Bug::none, {.players = 257}), std::invalid_argument);
}

TEST_CASE("a game that declares too much input is refused when it is added") {
    CHECK_THROWS_WITH(Games{}.add<TooManyButtons>(), ContainsSubstring("max_buttons"));
}

TEST_CASE("the bundled games pass on every bundled level") {
    Games games;
    add_platformer(games);
    add_ship(games);
    add_ctf(games);
    for (const auto& file : std::filesystem::directory_iterator{test::levels_dir()}) {
        if (file.path().extension() != ".toml") continue;
        CAPTURE(file.path());
        const auto fault = check_determinism(games, file.path(), {.ticks = 1800});
        CHECK((fault ? fault->message : "no fault") == "no fault");
    }
}

}  // namespace tickline
