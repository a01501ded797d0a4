// A bot knows the map, and otherwise only the scene that its team is sent. It thinks 15 times a
// second.

#include <cmath>

#include "games/ctf/game.hpp"

namespace tickline::ctf {
namespace {

enum Memory : std::uint8_t { last_life, detour, alert, sidestep };

constexpr std::uint16_t unreachable = 0xFFFF;
constexpr int reaction_thoughts = 5;
constexpr std::array<Cell, 8> around{
    {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}};

std::size_t index_of(Cell cell, const SolidTiles& solid) {
    const int index = (cell.row * solid.columns) + cell.column;
    return static_cast<std::size_t>(index);
}

std::uint16_t steps_to(const Post& post, Cell from, const SolidTiles& solid) {
    return solid.at(from.column, from.row) ? unreachable : post.steps[index_of(from, solid)];
}

// Straight there if nothing is in the way, and otherwise by the post that is nearest to the goal.
Point way_to(Point goal, Point from, const Level& level) {
    const SolidTiles& solid = level.solid;
    if (within(from, goal, 120) && line_of_sight(from, goal, solid)) return goal - from;
    const Cell end = cell_at(solid, goal);
    const Post& post = *std::ranges::min_element(
        level.posts, {}, [&](const Post& each) { return steps_to(each, end, solid); });
    const Cell here = cell_at(solid, from);
    Cell best = here;
    for (const Cell step : around) {
        const Cell next{here.column + step.column, here.row + step.row};
        if (solid.at(next.column, here.row) || solid.at(here.column, next.row)) continue;
        if (steps_to(post, next, solid) < steps_to(post, best, solid)) best = next;
    }
    return (best == here ? goal : solid.box_of(best.column, best.row).centre) - from;
}

// The nearest one that a person would have on the screen, and could hit.
const Entity* choose_target(const Entity& me, const Level& level, const Scene& scene) {
    const Entity* target = nullptr;
    float nearest = classes[me.sprite].range;
    for (const Entity& it : scene.entities) {
        if (it.sprite >= classes.size() || it.tint == me.tint || it.has(Entity::hurt)) continue;
        const Point gap = it.position - me.position;
        if (std::abs(gap.x) > view_size.x / 2 || std::abs(gap.y) > view_size.y / 2) continue;
        if (gap.length() >= nearest || !line_of_sight(me.position, it.position, level.opaque))
            continue;
        nearest = gap.length();
        target = &it;
    }
    return target;
}

// A quarter guard, and the rest raid by way of some post. A stolen flag draws those near to it.
Point choose_goal(Bot& bot, const Entity& me, const Level& level, const Scene& scene) {
    const Side side = me.tint == side_colours[0] ? 0 : 1;
    const Entity& ours = *scene.entity(side);
    const Entity& theirs = *scene.entity(other(side));
    const bool guards = (me.generation + (me.owner / 2)) % 4 == 0;
    if (theirs.owner == me.owner) return level.home(side);
    if (ours.position != level.home(side) &&
        (guards || theirs.owner != no_slot || within(me.position, ours.position, 260))) {
        return ours.position;
    }
    if (within(me.position, theirs.position, 200) && theirs.owner == no_slot)
        return theirs.position;

    std::int32_t& via = bot.memory[detour];  // A post, or -1 once a raider is past it.
    if (via < 0) return theirs.position;
    const Point post = level.posts[static_cast<std::size_t>(via) % level.posts.size()].at;
    const float from_home = (post - level.home(side)).length();
    const float field = (level.home(0) - level.home(1)).length();
    const bool suits =
        guards ? from_home < 0.3F * field : std::abs(from_home - (field / 2)) < field / 6;
    const bool arrived = within(me.position, post, 20);
    if (!suits || arrived) via = suits && !guards ? -1 : static_cast<int>(bot.random.below(1024));
    return suits ? post : level.home(guards ? side : other(side));
}

void go_shopping(Bot& bot, const Entity& me, int coins) {
    if (std::exchange(bot.memory[last_life], me.generation + 1) != me.generation + 1) {
        bot.memory[detour] = static_cast<std::int32_t>(bot.random.below(1024));
        bot.command = std::string{"class "} + classes[bot.random.below(5) / 2].name;
    } else if (const Ware& ware = wares[bot.random.below(3)];
               me.has(Entity::hurt) && coins >= ware.price && bot.random.below(4) == 0) {
        bot.command = std::string{"buy "} + ware.name;
    }
}

}  // namespace

Post survey(Point at, const SolidTiles& solid) {
    Post post{at, std::vector(solid.cells.size(), unreachable)};
    if (contains(solid, at)) return post;
    std::vector<Cell> reached{cell_at(solid, at)};
    post.steps[index_of(reached[0], solid)] = 0;
    for (std::size_t i = 0; i < reached.size(); ++i) {
        const Cell from = reached[i];
        for (const Cell step : std::span{around}.first(4)) {
            const Cell next{from.column + step.column, from.row + step.row};
            if (solid.at(next.column, next.row) || steps_to(post, next, solid) != unreachable)
                continue;
            post.steps[index_of(next, solid)] =
                static_cast<std::uint16_t>(steps_to(post, from, solid) + 1);
            reached.push_back(next);
        }
    }
    return post;
}

Input Game::play(Bot& bot, const Level& level, const Scene& scene, Slot self) {
    const Entity* me = scene.entity(id_of(self));
    const PlayerView* view = scene.player(self);
    if (me == nullptr || view == nullptr || me->sprite >= classes.size())
        return {.axes = bot.held.axes};
    if (scene.entity(0) == nullptr || scene.entity(1) == nullptr) return {};
    if (scene.phase == Phase::playing &&
        contains(level.bases[me->tint == side_colours[0] ? 0 : 1], me->position)) {
        go_shopping(bot, *me, view->hud[0]);
    }

    Input input;
    Point way = way_to(choose_goal(bot, *me, level, scene), me->position, level);
    way = way * (1 / std::max(way.length(), 1.0F));
    Point aim = me->position + (way * 400);
    const Entity* target = choose_target(*me, level, scene);
    bot.memory[alert] = std::clamp(bot.memory[alert] + (target != nullptr ? 1 : -1), 0, 8);
    if (target != nullptr) {
        const Point gap = target->position - me->position;
        const Point across = Point{-gap.y, gap.x} * (1 / std::max(gap.length(), 1.0F));
        const float error = (bot.random.unit() - 0.5F) * (20 + (gap.length() / 6));
        aim = target->position + (across * error);
        if (bot.memory[alert] >= reaction_thoughts) input.hold(Button::fire);
        if (bot.random.below(6) == 0)
            bot.memory[sidestep] = static_cast<int>(bot.random.below(3)) - 1;
        way += across * (0.8F * static_cast<float>(bot.memory[sidestep]));
    }
    if (bot.random.below(target != nullptr ? 20 : 60) == 0) input.hold(Button::dash);
    if (std::abs(way.x) > 0.38F) input.hold(way.x < 0 ? Button::left : Button::right);
    if (std::abs(way.y) > 0.38F) input.hold(way.y < 0 ? Button::up : Button::down);
    input.axes = {static_cast<std::int16_t>(aim.x), static_cast<std::int16_t>(aim.y)};
    return input;
}

}  // namespace tickline::ctf
