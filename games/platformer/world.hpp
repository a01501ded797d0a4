#pragma once

// Everything that changes during a match.

#include <cstdint>
#include <vector>

#include "games/platformer/geometry.hpp"
#include "games/platformer/rail.hpp"
#include "tickline/math.hpp"
#include "tickline/pose.hpp"

namespace tickline::platformer {

inline constexpr std::uint8_t no_index = 0xFF;

// With company, what has fallen or been taken comes back for the others.
inline constexpr std::uint16_t fallen_return_ticks = 5 * ticks_per_second;
inline constexpr std::uint16_t pickup_return_ticks = 10 * ticks_per_second;

struct Animation {
    float clock_ms = 0;
    std::uint8_t step = 0;

    void advance(int frames, float frame_ms) {
        clock_ms += dt * 1000;
        while (clock_ms >= frame_ms) {
            clock_ms -= frame_ms;
            step = static_cast<std::uint8_t>((step + 1) % frames);
        }
    }
    void fields(auto& visit) { visit(clock_ms, step); }
};

enum class Gait : std::uint8_t { idle, walk, jump, fall, climb };

// The part of a player that a spawn resets.
struct Body {
    static constexpr float grace_seconds = 0.1F;  // Coyote time, and the jump buffer.

    float x = 0;  // The top-left corner of the 48x48 frame.
    float y = 0;
    float vx = 0;
    float vy = 0;
    float coyote = grace_seconds;
    float jump_buffer = 0;
    float hurt_timer = 0;
    std::int8_t steering = 0;  // -1, 0 or 1.
    bool on_ground = true;
    bool facing_left = false;
    bool jump_held = false;
    bool running = false;
    bool took_off_running = false;
    std::uint8_t climbable = no_index;
    std::uint8_t platform = no_index;  // The floating platform underfoot.
    // A pad's spring is kept by the player whom it launched, so that it is in nobody else's view.
    std::uint8_t pad = no_index;
    std::uint8_t pad_ticks_left = 0;
    Gait gait = Gait::idle;
    Animation animation = {};

    [[nodiscard]] bool climbing() const { return climbable != no_index; }
    [[nodiscard]] float left() const { return x + 15; }
    [[nodiscard]] float right() const { return (x + 48) - 15; }
    [[nodiscard]] float centre() const { return x + 24; }
    [[nodiscard]] float head() const { return y + 18; }
    [[nodiscard]] float feet() const { return (y + 48) - 16; }
    [[nodiscard]] Box hitbox() const { return {whole(x) + 15, whole(y) + 18, 18, 14}; }
    [[nodiscard]] bool over(Span span) const { return right() > span.left && left() < span.right; }
    void put_feet_at(float height) { y = (height - 48) + 16; }

    void fields(auto& visit) {
        visit(x, y, vx, vy, coyote, jump_buffer, hurt_timer, steering, on_ground, facing_left,
              jump_held, running, took_off_running, climbable, platform, pad, pad_ticks_left, gait);
        visit(animation);
    }
};

// The part of a player that carries over into the next level.
struct Tally {
    std::int32_t hearts = 0;
    std::int32_t lives = 0;  // Spare ones; -1 once the game is over.
    std::int32_t score = 0;
    std::int64_t next_life_score = 0;

    void fields(auto& visit) { visit(hearts, lives, score, next_life_score); }
};

struct Player {
    Slot slot = 0;
    PlayerStatus status = PlayerStatus::playing;
    std::uint8_t out_ticks_left = 0;
    std::uint8_t generation = 0;
    std::uint8_t checkpoints_reached = 0;
    std::int32_t best_screen = 0;
    float camera = 0;  // The x of the view's left edge.
    float steady_camera = 0;
    Point respawn = {};
    Body body = {};
    Tally tally = {};
    Charge charge = {};

    void fields(auto& visit) {
        visit(slot, status, out_ticks_left, generation, checkpoints_reached, best_screen, camera,
              steady_camera);
        visit(respawn, body, tally, charge);
    }
};

struct Platform {
    Point corner;
    Point previous;
    Rider rider = {};
    float stood_seconds = 0;
    float fall_speed = 0;          // Above 0 once it has crumbled.
    std::uint16_t away_ticks = 0;  // Above 0 while it is gone.

    void fields(auto& visit) {
        visit(corner, previous, rider);
        visit(stood_seconds, fall_speed, away_ticks);
    }
};

// Once touched, a brick's whole story follows from the time.
struct Brick {
    static constexpr std::uint8_t holding_ticks = 12;

    std::uint8_t touched_ticks = 0;
    std::uint16_t away_ticks = 0;

    [[nodiscard]] bool holds() const { return touched_ticks < holding_ticks; }
    [[nodiscard]] float drop() const;
    void fields(auto& visit) { visit(touched_ticks, away_ticks); }
};

struct Enemy {
    float x = 0;
    float vx = 0;
    float rise =
        0;  // A spider's offset from the floor; the top of a bird's body or a fish's frame.
    float vy = 0;
    float wait_seconds = 0;  // Until a fish leaps.
    bool leaping = false;    // Of a jumping spider.
    Animation animation = {};

    void fields(auto& visit) {
        visit(x, vx, rise, vy, wait_seconds, leaping);
        visit(animation);
    }
};

struct SpikeBlock {
    enum class State : std::uint8_t { waiting, riding, flying };

    Point corner;
    Rider rider;
    State state = State::riding;
    float vy = 0;
    std::uint16_t degrees = 0;
    std::uint16_t away_ticks = 0;

    void fields(auto& visit) {
        visit(corner, rider);
        visit(state, vy, degrees, away_ticks);
    }
};

struct Axe {
    float seconds = 0;
    float degrees = 0;

    void fields(auto& visit) { visit(seconds, degrees); }
};

struct Saw {
    float x = 0;
    bool leftward = false;
    std::uint16_t degrees = 0;

    void fields(auto& visit) { visit(x, leftward, degrees); }
};

struct Flame {
    enum class State : std::uint8_t { waiting, rising, flipping, falling };
    static constexpr float resting_y = 300;
    static constexpr float flip_seconds = 0.12F;

    float timer = 0;
    float y = resting_y;
    float vy = 0;
    State state = State::waiting;

    void fields(auto& visit) { visit(timer, y, vy, state); }
};

// What the players share. Each list runs beside the level's list of plans.
struct Things {
    Random random;
    std::uint8_t generation = 0;
    std::vector<Platform> platforms;
    std::vector<Brick> bricks;
    std::vector<Enemy> enemies;
    std::vector<SpikeBlock> spike_blocks;
    std::vector<Axe> axes;
    std::vector<Saw> saws;
    std::vector<Flame> flames;
    std::vector<std::uint16_t> pickup_away_ticks;

    void fields(auto& visit) {
        visit(random, generation, platforms, bricks, enemies, spike_blocks, axes, saws, flames,
              pickup_away_ticks);
    }
};

struct Round {
    Phase phase = Phase::playing;
    std::uint16_t ticks_left = 0;  // Of the countdown or the results.
    bool run_goes_on = false;      // The level just finished names a next one.

    void fields(auto& visit) { visit(phase, ticks_left, run_goes_on); }
};

struct World {
    Round round;
    Things things;
    std::vector<Player> players;  // By ascending slot.
    // Settles who gets a pickup. Apart from Things::random, so that a tie between two players
    // disturbs neither the fish nor a third player's view.
    Random lots;
    bool unseen_company = false;  // Only in a world that was loaded from a view.

    [[nodiscard]] bool has_company() const { return unseen_company || players.size() > 1; }
    [[nodiscard]] const Player* player(Slot slot) const {
        const auto found = std::ranges::lower_bound(players, slot, {}, &Player::slot);
        return found != players.end() && found->slot == slot ? &*found : nullptr;
    }
    void fields(auto& visit) { visit(round, things, players, lots, unseen_company); }
};

}  // namespace tickline::platformer
