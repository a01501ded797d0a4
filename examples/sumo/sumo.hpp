#pragma once

// Sumo: roll towards the pointer, and shove the others out of the ring.

#include <algorithm>
#include <tickline/game.hpp>

namespace sumo {

using namespace tickline;

enum Button { roll, shove };
enum Sprite : std::uint16_t { bale, body, arrow };
enum Sound : std::uint8_t { whoosh, fall };

constexpr Point centre{240, 180};
constexpr float body_radius = 16;
constexpr std::uint8_t rest_ticks = 60;  // Between two shoves.

struct Wrestler {
    bool present = false;
    Point position = {};
    std::int32_t score = 0;
    std::uint8_t falls = 0, resting = 0;
    Point velocity = {}, aim = {1, 0};
    Slot touched_by = no_slot;

    void fields(auto& visit) {
        visit(present, position, score, falls, resting, velocity, aim, touched_by);
    }
};

struct Game {
    static constexpr std::string_view name = "sumo";
    static constexpr std::uint32_t rules_version = 1;

    struct Level {
        float radius, roll_speed, shove_speed;
    };
    struct World {
        std::vector<Wrestler> wrestlers;  // By slot.
        void fields(auto& visit) { visit(wrestlers); }
    };

    static InputLayout input() {
        return {{"roll", "shove"},
                {{"x", AxisSource::pointer_x, 0, 480}, {"y", AxisSource::pointer_y, 0, 360}}};
    }
    static Level read_level(LevelReader& in) {
        return {in.number("radius", 160, {48, 176}), in.number("roll_speed", 150, {10, 500}),
                in.number("shove_speed", 300, {0, 900})};
    }
    static Stage stage(const Level& level) {
        Stage stage{.title = "Sumo", .view_width = 480, .view_height = 360};
        stage.background = 0x3A2A22FF;
        stage.sprites = {{"sumo/bale", "shape/star"}, {"sumo/body", "shape/disc"}, {"shape/arrow"}};
        stage.sounds = {{"platformer/pad"}, {"platformer/splash"}};
        stage.hud = {{"shove", HudStyle::bar, arrow, rest_ticks}};
        for (int degrees = 0; degrees < 360; degrees += 6) {
            const Point at = on_circle(level.radius, to_radians(static_cast<float>(degrees)));
            stage.props.push_back(
                {.sprite = bale, .position = at - Point{8, 8}, .width = 16, .height = 16});
        }
        return stage;
    }
    static World start(const Level&, std::uint32_t /*seed*/) { return {}; }
    static bool valid(const World& world, const Level&) {
        return world.wrestlers.size() <= max_players;
    }

    static void step(World& world, const Level& level, std::span<const PlayerInput> inputs,
                     Events& events) {
        std::vector<Wrestler>& all = world.wrestlers;
        for (const auto& [slot, presence, input] : inputs) {
            if (slot >= all.size()) all.resize(slot + 1U);
            if (presence == Presence::joining) all[slot] = {true, corner(level, slot)};
            if (move(all[slot], level, input)) events.cues.push_back({whoosh, slot});
        }
        for (std::size_t a = 0; a < inputs.size(); ++a) {
            for (std::size_t b = 0; b < a; ++b) collide(world, inputs[a].slot, inputs[b].slot);
        }
        for (const auto& [slot, presence, input] : inputs) {
            Wrestler& self = all[slot];
            if (presence == Presence::leaving) self = {};
            if (!self.present || (self.position - centre).length() <= level.radius) continue;
            if (self.touched_by < all.size()) ++all[self.touched_by].score;
            self = {true, corner(level, slot), self.score, ++self.falls};
            events.cues.push_back({fall, slot});
        }
    }

    static void pose(const World& world, const Level&, Scene& scene) {
        for (Slot slot = 0; slot < world.wrestlers.size(); ++slot) {
            const Wrestler& self = world.wrestlers[slot];
            if (!self.present) continue;
            scene.entities.push_back({.id = slot,
                                      .owner = slot,
                                      .sprite = body,
                                      .generation = self.falls,
                                      .tint = player_colour(slot),
                                      .position = self.position,
                                      .rotation = to_degrees(arc_tangent(self.aim.y, self.aim.x))});
            const int charge = rest_ticks - self.resting;
            scene.players.push_back(
                {.slot = slot, .entity = slot, .score = self.score, .hud = {charge}});
        }
    }

    // Prediction: alone, a wrestler depends on nothing but itself.
    static void save_view(const World& world, const Level&, Slot slot, StateWriter& out) {
        out(slot < world.wrestlers.size() ? world.wrestlers[slot] : Wrestler{});
    }
    static void load_view(World& world, const Level&, Slot slot, StateReader& in) {
        world.wrestlers.assign(slot + 1U, {});
        in(world.wrestlers.back());
    }

    // The bot goes for the nearest rival, unless it is near the edge itself.
    static Input play(Bot& bot, const Scene& scene, Slot slot) {
        const Entity* self = scene.entity(slot);
        if (self == nullptr) return {};
        Point target = centre;
        float gap = 1000;
        for (const Entity& other : scene.entities) {
            const float distance = (other.position - self->position).length();
            if (other.owner == slot || distance >= gap) continue;
            target = other.position;
            gap = distance;
        }
        if ((self->position - centre).length() > 120) target = centre;
        Input input{
            .axes = {static_cast<std::int16_t>(target.x), static_cast<std::int16_t>(target.y)}};
        if (gap < 70 && bot.random.below(20) == 0) input.hold(shove);
        return input.hold(roll);
    }

private:
    static Point on_circle(float radius, float angle) {
        return centre + (Point{cosine(angle), sine(angle)} * radius);
    }
    // Steps of the golden angle spread any number of players evenly.
    static Point corner(const Level& level, Slot slot) {
        return on_circle(level.radius * 0.6F, pi + (2.4F * slot));
    }

    // Returns whether a shove began.
    static bool move(Wrestler& self, const Level& level, const Input& input) {
        const Point pointer{static_cast<float>(input.axes[0]), static_cast<float>(input.axes[1])};
        const Point ahead = pointer - self.position;
        if (ahead.length() > 1) self.aim = ahead * (1 / ahead.length());
        const Point wanted = self.aim * (input.held(roll) ? level.roll_speed : 0);
        self.velocity += (wanted - self.velocity) * 0.04F;
        if (self.resting > 0) --self.resting;
        const bool shoves = input.held(shove) && self.resting == 0;
        if (shoves) {
            self.velocity += self.aim * level.shove_speed;
            self.resting = rest_ticks;
        }
        self.position += self.velocity * tick_seconds;
        return shoves;
    }

    // Equal weights: they part, and swap their speeds along the line between them.
    static void collide(World& world, Slot first, Slot second) {
        Wrestler &a = world.wrestlers[first], &b = world.wrestlers[second];
        const float distance = (b.position - a.position).length();
        if (distance >= 2 * body_radius) return;
        const Point normal = distance > 0.01F ? (b.position - a.position) * (1 / distance) : a.aim;
        const Point overlap = normal * (body_radius - (distance / 2));
        const Point blow = normal * std::max((a.velocity - b.velocity).dot(normal), 0.0F);
        a.position -= overlap, a.velocity -= blow, a.touched_by = second;
        b.position += overlap, b.velocity += blow, b.touched_by = first;
    }
};

}  // namespace sumo
