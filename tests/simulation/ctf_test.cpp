// Secrets and fair hits, from the rules of ctf to the bytes that a client decodes.

#include "games/ctf/game.hpp"
#include "tests/simulation/common.hpp"

namespace tickline::simulation {
namespace {

const ctf::Level& outpost() {
    return static_cast<const detail::LevelOf<ctf::Game>&>(*bundled_levels().find("outpost")).data();
}

ClientOptions with_settings(std::string settings) {
    return {.server = {}, .settings = std::move(settings)};
}

// Judges snapshots by the room's whole scenes and the map, without asking visible() or conceal().
class Auditor {
public:
    explicit Auditor(const Oracle::History& history) : history_(history) {}

    void audit(const SnapshotDecoder& decoder, Slot own) {
        const Tick tick = decoder.tick();
        const Scene& whole = history_.find(tick)->scene;
        Scene got;
        decoder.read_scene(got);
        for (const PlayerView& real : whole.players) {
            const PlayerView& row = *got.player(real.slot);
            const bool watched = real.slot == decoder.watched();
            if (real.slot != own &&
                (row.hud != PlayerView{}.hud || (!watched && row.camera != Point{}))) {
                ++leaks;
            }
            if (may_know(own, real.slot, tick)) {
                if (row.entity != no_entity && !allied(own, real.slot, tick)) ++sightings;
                continue;
            }
            ++secrets;
            leaks += row.entity != no_entity ? 1 : 0;
            for (const ctf::Part part : {ctf::figure, ctf::health_ring, ctf::spark, ctf::tracer}) {
                leaks += got.entity(ctf::id_of(real.slot, part)) != nullptr ? 1 : 0;
            }
            if (!watched) continue;
            ++blind_follows;
            const auto last = cameras_.find(&decoder);
            leaks += last != cameras_.end() && last->second.first == tick - 1 &&
                             last->second.second != row.camera
                         ? 1
                         : 0;
        }
        if (const PlayerView* row = got.player(decoder.watched()))
            cameras_[&decoder] = {tick, row->camera};
        for (const auto& [when, cue] : decoder.new_cues()) {
            ++cues;
            leaks += cue.player != no_slot && !may_know(own, cue.player, when) ? 1 : 0;
        }
    }

    int leaks = 0, secrets = 0, sightings = 0, blind_follows = 0, cues = 0;

private:
    [[nodiscard]] const Entity* figure(Slot slot, Tick tick) const {
        const Oracle::Record* record = history_.find(tick);
        return record != nullptr ? record->scene.entity(ctf::id_of(slot)) : nullptr;
    }
    [[nodiscard]] bool allied(Slot own, Slot slot, Tick tick) const {
        return own != no_slot && figure(own, tick)->tint == figure(slot, tick)->tint;
    }
    bool may_know(Slot own, Slot slot, Tick tick) {
        if (allied(own, slot, tick)) return true;
        for (Tick earlier = tick; earlier > tick - ctf::afterglow_ticks; --earlier) {
            const auto [known, is_new] = exposed_.try_emplace({slot, earlier});
            if (is_new) known->second = is_exposed(slot, earlier);
            if (known->second) return true;
        }
        return false;
    }

    // It has just come or fallen, has a flag, is in an exchange of fire, or is in an enemy's sight.
    [[nodiscard]] bool is_exposed(Slot slot, Tick tick) const {
        const Entity* it = figure(slot, tick);
        const Entity* before = figure(slot, tick - 1);
        if (it == nullptr) return false;
        const Scene& scene = history_.find(tick)->scene;
        const auto stands = [](const Entity& entity) {
            return entity.sprite < ctf::classes.size();
        };
        const auto is_hit = [&](Slot victim) {
            const Entity* spark = scene.entity(ctf::id_of(victim, ctf::spark));
            return spark != nullptr && spark->frame == 0;
        };
        if (before == nullptr || before->generation != it->generation || !stands(*it) ||
            scene.entity(0)->owner == slot || scene.entity(1)->owner == slot || is_hit(slot)) {
            return true;
        }
        const bool fires = scene.entity(ctf::id_of(slot, ctf::tracer)) != nullptr;
        return std::ranges::any_of(scene.players, [&](const PlayerView& player) {
            const Entity& enemy = *scene.entity(player.entity);
            if (enemy.tint == it->tint) return false;
            return (fires && is_hit(player.slot)) ||
                   (stands(enemy) && ctf::within(enemy.position, it->position, ctf::sight_px) &&
                    line_of_sight(enemy.position, it->position, outpost().opaque));
        });
    }

    const Oracle::History& history_;
    std::map<std::pair<Slot, Tick>, bool> exposed_;
    std::map<const SnapshotDecoder*, std::pair<Tick, Point>> cameras_;
};

// The rules of ctf on open ground, where nobody falls.
template <bool Rewinds>
struct ShootingRange : ctf::Game {
    static constexpr Point middle{500, 300};

    static Level read_level(LevelReader& in) {
        Level level = ctf::Game::read_level(in);
        std::ranges::fill(level.solid.cells, 0);
        level.opaque = level.solid;
        level.bases = {Box{middle, {1, 1}}, Box{middle + Point{70, 0}, {1, 1}}};
        return level;
    }
    static void step(World& world, const Level& level, std::span<const PlayerInput> inputs,
                     Events& events) {
        std::vector<PlayerInput> given{inputs.begin(), inputs.end()};
        for (PlayerInput& player : given) player.input.axes[ctf::seen] *= Rewinds ? 1 : 0;
        ctf::Game::step(world, level, given, events);
        for (ctf::Soldier& soldier : world.soldiers) soldier.wounds = 0;
    }
};

// Two scouts strafe, and one of them fires at the middle of the other, as its frames show it.
template <bool Rewinds>
double share_of_hits(const Impairment& link) {
    Games range;
    range.add<ShootingRange<Rewinds>>();
    Match match{{.level = "range",
                 .level_text = bundled_levels().find("outpost")->text(),
                 .games = &range}};
    Actor& shooter =
        match.join({.client = with_settings("bots = 0"), .play = Play::by_hand, .link = link});
    Actor& target = match.join({.play = Play::by_hand, .link = {30ms}});
    for (Actor* actor : {&shooter, &target}) actor->client().command("class Scout");
    match.run_for(3s);
    REQUIRE(shooter.client().session()->predicting);

    const auto strafe = [](const Actor& actor, ctf::Button& way, float width) {
        const float off = actor.own_entity()->position.y - ShootingRange<Rewinds>::middle.y;
        if (std::abs(off) > width) way = off > 0 ? ctf::Button::up : ctf::Button::down;
        return Input{}.hold(way);
    };
    target.on_frame = [&, way = ctf::Button::up](const Frame&) mutable {
        target.client().hold(strafe(target, way, 40));
    };
    shooter.on_frame = [&, way = ctf::Button::down](const Frame& frame) mutable {
        const Point at = frame.scene.entity(ctf::id_of(1))->position;
        Input input = strafe(shooter, way, 15).hold(ctf::Button::fire);
        input.axes = {static_cast<std::int16_t>(std::lround(at.x)),
                      static_cast<std::int16_t>(std::lround(at.y))};
        shooter.client().hold(input);
    };
    const std::uint64_t corrections = shooter.stats().corrections + target.stats().corrections;
    match.run_for(30s);
    if (!(link.loss > 0))
        CHECK(shooter.stats().corrections + target.stats().corrections == corrections);

    // The one's only cues are its shots, and the other's the hits that it takes.
    std::map<Slot, std::uint64_t> cues = match.oracle().history(Match::room_name).cues_by_player;
    REQUIRE(cues[0] > 200);
    return static_cast<double>(cues[1]) / static_cast<double>(cues[0]);
}

}  // namespace

TEST_CASE("no player or spectator decodes a hidden entity, cue or camera") {
    Match match{{.level = "outpost"}};
    std::vector<Actor*> actors;
    for (const bool predicts : {true, false}) {
        actors.push_back(&match.join({.client = with_settings(predicts ? "bots = 8" : ""),
                                      .predicts = predicts,
                                      .draws = false,
                                      .play = Play::like_a_bot,
                                      .link = {100ms, 20ms, 0.02}}));
    }
    for (Slot followed = 0; followed < 2; ++followed) {
        actors.push_back(&match.join({.client = {.server = {}, .spectate = true}, .draws = false}));
        actors.back()->client().watch(followed);
    }
    match.run_for(1s);

    Auditor auditor{match.oracle().history(Match::room_name)};
    for (Actor* actor : actors) {
        actor->on_decoded = [&auditor, actor](const SnapshotDecoder& decoder) {
            auditor.audit(decoder, actor->client().session()->slot);
        };
    }
    match.run_for(25s);
    CHECK(auditor.leaks == 0);
    CHECK(auditor.secrets > 5000);
    CHECK(auditor.sightings > 5000);
    CHECK(auditor.blind_follows > 500);
    CHECK(auditor.cues > 200);
    // The server stops a prediction whose exact view would give something away.
    CHECK(actors[0]->client().session()->predicting);
}

TEST_CASE("exactly aimed shots hit a strafing target, and miss it without the history") {
    const Impairment link = GENERATE(Impairment{0ms}, Impairment{100ms}, Impairment{200ms},
                                     Impairment{100ms, 20ms, 0.02});
    CAPTURE(in_ms(link.latency), link.loss);
    CHECK(share_of_hits<true>(link) >= 0.99);
    if (link.latency > 0ms) CHECK(share_of_hits<false>(link) < 0.5);
}

}  // namespace tickline::simulation
