#pragma once

// The pictures and sounds that the platformer names. Sizes are those of one frame, whose centre an
// entity's position gives. Creatures face right and are mirrored when they head left.

#include <cstdint>

namespace tickline::platformer {

// Each is "platformer/<enumerator>" in the manifest, and its own index in Stage::sprites.
enum class Sprite : std::uint8_t {
    // 48x48, 4 by 6, tinted. The body is 18x14 at (15, 18).
    // Idle 0-3, walk 4-7, jump 8-9, fall 12, climb 16-17.
    player,
    scarf,  // 24x12, centred on its knot and trailing left. Frame 0 hangs and frame 1 streams.
    glow,   // 40x40, 8 frames.

    // Entities. Those with one frame in the scene may loop more in the manifest.
    spider,          // 64x48, 3 frames, feet on the bottom edge. The body is 25x10 at (20, 38).
    jumping_spider,  // As the spider.
    bird,            // 48x48, 3 frames. The body is 15x14 at (17, 17).
    faster_bird,     // As the bird.
    fish,            // 48x48, 2 frames. The body is 16x19 at (16, 13).
    faster_fish,     // As the fish.
    saw,             // 32x32, turned.
    axe,             // 48x128, turned about its centre. The blade is 28x28, centred 42 below that.
    spike_block,     // 24x24, turned.
    blue_flame,      // 48x48, head up, turned over to fall. The core is 14x15 at (17, 17).
    fire_flame,      // As the blue flame.
    coin,            // 16x16.
    star_yellow,     // 16x16, as are the next two.
    star_green,
    star_red,
    exit,       // 24x24.
    pad_green,  // 48x48 on the floor, active from x = 16 to 32. Rests on frame 2, springs 1, 0.
    pad_wood,
    pad_red,
    rail_platform,     // 16x16 pieces. Frames: left end, middle, right end, both ends.
    crumble_platform,  // As the rail platform.
    brick,             // 16x16.
    checkpoint,        // 16x32 on the ground. Frame 0 waits, frame 1 has been reached.

    // Props, repeated over a rectangle.
    static_platform,  // 48x16 with side borders.
    spikes,           // 16x16.
    spike_platform,   // 16x16: spikes from y = 0 to 4, then a slab down to y = 13.
    vine_green,       // 16 wide, as are the next three.
    vine_brown,
    ladder,
    rope,
    rail_across,  // 4x4 of track.
    rail_down,

    // 12x12, for the HUD.
    hud_heart,  // Full, then empty.
    hud_life,
    hud_score,
};

// Each is "platformer/<theme>/<enumerator>", for the themes "meadow" and "volcano". A theme's music
// is "platformer/<theme>/music".
enum class Scenery : std::uint8_t {
    floor,   // 48x48 with a border all round.
    pillar,  // As the floor.
    // Backdrops, 300 high, from the back to the front.
    sky,
    clouds,
    mountains,
    hills,
    thicket,
    water,  // Water or lava from y = 269 down, in front of everything that plays.
    fog,
};

// Each is "platformer/<enumerator>" in the manifest, and its own index in Stage::sounds.
enum class Sound : std::uint8_t {
    jump,
    pad,
    hit,
    splash,
    life_lost,
    game_over,
    coin,
    star,
    extra_life,
    checkpoint,
    crumble,
    charged,
    exit,
};

namespace layer {
inline constexpr std::uint8_t backdrop = 0;
inline constexpr std::uint8_t pillar = 1;
inline constexpr std::uint8_t rail = 2;
inline constexpr std::uint8_t climbable = 3;
inline constexpr std::uint8_t leaper = 4;  // Fish and flames rise from behind the floor.
inline constexpr std::uint8_t floor = 5;
inline constexpr std::uint8_t surface = 6;
inline constexpr std::uint8_t pickup = 7;
inline constexpr std::uint8_t danger = 8;
inline constexpr std::uint8_t behind_player = 9;
inline constexpr std::uint8_t player = 10;
inline constexpr std::uint8_t foreground = 11;
}  // namespace layer

}  // namespace tickline::platformer
