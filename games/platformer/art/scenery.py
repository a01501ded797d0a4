"""The platformer's two themes: ground and backdrops. Far things are paler and have no outline."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from canvas import (
    CLEAR, FIRE, GREEN, INK,
    Canvas, Colour, Ramp, chance, dither, faded, noise, ramp, rgb, shade,
)  # fmt: skip
from library import Library

HEIGHT = 300
WATER_LINE = 269


@dataclass(frozen=True)
class Theme:
    name: str
    volcanic: bool
    sky: Ramp  # From the top down.
    sun: Ramp
    cloud: Ramp
    far_rock: Ramp
    rock: Ramp
    summit: Ramp
    hill: Ramp
    thicket: Ramp
    turf: Ramp
    soil: Ramp
    masonry: Ramp
    liquid: Ramp


MEADOW = Theme(
    name="meadow",
    volcanic=False,
    sky=ramp("4a90e2 58a2ea 6ab4f0 80c5f4 9ad5f6 b7e3f5 d5efee eef6df"),
    sun=ramp("fff6c8 fffdf0"),
    cloud=ramp("b4d6f4 d6eafa f2f9ff ffffff"),
    far_rock=ramp("9dc3ea a9cdee"),
    rock=ramp("7a9fd6 87addf 9cbfe8"),
    summit=ramp("b9d0f2 cfe0f8 f2f8ff"),
    hill=ramp("5ba3a6 69b3a6 7fc4a6 9ad4a8"),
    thicket=ramp("27596a 2f7074 3b887b 52a281"),
    turf=GREEN,
    soil=ramp("45262d 63372f 7f4b36 9e6641 bb8450"),
    masonry=ramp("4d3b4d 7a5c5c 9b7a6c b8977e d3b694"),
    liquid=ramp("21489c 2562b8 2c82d4 4fb0ec d2f6ff"),
)
VOLCANO = Theme(
    name="volcano",
    volcanic=True,
    sky=ramp("1f1233 2e163c 451b45 62214a 862c4b ad3f49 d35c45 ef8747"),
    sun=ramp("f08a55 ffc07a"),
    cloud=ramp("a8454e 742e4b 5c2846 4d2242"),
    far_rock=ramp("7c2e4b 8a344c"),
    rock=ramp("471f42 552445 682b48"),
    summit=ramp("d9482f fb7d24 ffc53d"),
    hill=ramp("331a3a 3b1d3e 472243 6a2e48"),
    thicket=ramp("1c122c 231532 2c1938 45213f"),
    turf=ramp("2b2540 5a5170 857a94 b1a3b4 e0cdc8"),
    soil=ramp("b8402c 2f2640 3d3350 4e4362 655876"),
    masonry=ramp("241c36 433a58 564b6b 6a5e7f 877896"),
    liquid=FIRE,
)


def cobbles(colours: Ramp) -> Callable[[int, int], Colour]:
    """Rounded stones that repeat every 32 pixels."""
    centres = [
        (i * 8 + 6 * chance(i % 4, j % 4, 1) + j % 2 * 4, j * 8 + 5 * chance(i % 4, j % 4, 2))
        for i in range(-2, 6)
        for j in range(-1, 5)
    ]

    def colour_at(x: int, y: int) -> Colour:
        x, y = x % 32, y % 32
        near, other = sorted((math.hypot(x - cx, y - cy), x - cx, y - cy) for cx, cy in centres)[:2]
        if other[0] - near[0] < 0.9:
            return colours[0 if chance(x // 5, y // 4) < 0.4 else 1]
        return shade(colours[1:], 0.48 - near[1] * 0.04 - near[2] * 0.08)

    return colour_at


def blocks(colours: Ramp) -> Callable[[int, int], Colour]:
    def colour_at(x: int, y: int) -> Colour:
        row = y // 8 % 4
        column, u = divmod((x + row % 2 * 8) % 32, 16)
        if u == 15 or y % 8 == 7:
            return colours[1]
        base = 2 + (chance(column, row, 5) > 0.55)
        if y % 8 == 0 or u == 0:
            return colours[base + 1]
        return colours[base - (chance(x % 32 // 2, y % 32, 9) < 0.07)]

    return colour_at


def ground(theme: Theme, texture: Callable[[int, int], Colour], shadow: Colour) -> Canvas:
    canvas = Canvas(48, 48).paint(texture)
    canvas.rect(45, 0, 2, 48, shadow)
    for x in range(48):
        depth = (5, 6, 7, 7, 6, 5, 4, 5, 6, 6, 5, 4, 5, 7, 6, 4)[x % 16]
        for y in range(1, depth):
            light = 4 if y == 1 else 3 if y < 3 + (x % 4 == 1) else 2 if y < depth - 1 else 1
            canvas.put(x, y, theme.turf[light])
        canvas.put(x, depth, theme.turf[0])
        canvas.put(x, depth + 1, shadow)
    canvas.rect(0, 0, 48, 1, theme.turf[0]).rect(0, 0, 1, 48, INK).rect(47, 0, 1, 48, INK)
    corner = {"x": CLEAR, "k": INK}
    return canvas.stamp(0, 0, "xx xk", corner).stamp(46, 0, "xx kx", corner)


def sky(theme: Theme) -> Canvas:
    canvas = Canvas(400, HEIGHT).paint(lambda x, y: dither(theme.sky, y / 225, x, y, 0.45))
    x, y, radius = (300, 128, 26) if theme.volcanic else (84, 62, 13)
    halo = Canvas(400, HEIGHT)
    halo.glow(x, y, radius * 2.1, radius * 2.1, [faded(theme.sun[0], a) for a in (26, 56)])
    canvas.image.alpha_composite(halo.image)
    for ember in range(50 if theme.volcanic else 0):
        canvas.put(chance(ember, 1) * 400, chance(ember, 2) ** 2 * 110, theme.sky[4])
    canvas.ball(x, y, radius, radius, theme.sun[:1])
    return canvas.ball(x, y, radius - 2, radius - 2, theme.sun[1:])


def clouds(theme: Theme) -> Canvas:
    canvas = Canvas(720, HEIGHT, wrap=True)
    spots = ((20, 104, 92), (170, 52, 60), (290, 92, 120), (470, 44, 76), (570, 118, 64))
    for seed, (left, base, length) in enumerate(spots):
        cloud = Canvas(length + 20, 40)
        for lift in (1.0, 0.45):
            for x in range(12, length + 9, 11):
                radius = 5 + 9 * math.sin(math.pi * x / (length + 20)) * (0.5 + chance(seed, x) / 2)
                y = 40 - radius * lift * (0.7 + chance(x, seed) * 0.7)
                height = radius * (0.5 + lift / 2)
                cloud.ball(x + lift * 5 - 3, y, radius * 1.25, height, theme.cloud)
        cloud.paint(lambda x, y: theme.cloud[0] if y > 37 and cloud.get(x, y)[3] else None)
        canvas.paste(cloud, left, base - 40)
    return canvas


def peak(canvas: Canvas, centre: int, top: int, rock: Ramp, summit: Ramp, crater: int) -> None:
    for y in range(top, HEIGHT):
        depth = y - top
        half = crater + depth * (0.75 + depth / 400)
        left, right = (
            half + (noise(y / 7, side, 99, centre) - 0.5) * min(depth, 9)
            for side in (0, 5)
        )
        ridge = (noise(y / 9, 9, 99, centre) - 0.35) * min(depth, 34) * 0.8
        for dx in range(-int(left), int(right) + 1):
            fan = dx / (depth + crater + 6)
            gully = noise(fan * 7 + 50, y / 26, 999, centre)
            light = 0 if dx > ridge and gully < 0.66 else 1 if dx > ridge or gully < 0.36 else 2
            colour = rock[min(light, len(rock) - 1)]
            if summit and crater:
                stream = abs(noise(fan * 2.6 + 50, y / 22, 999, centre + 1) - 0.5) + depth / 1500
                if depth < 2 or stream < 0.05:
                    colour = shade(summit, 1 - depth / 36)
            elif summit and depth < 14 + 26 * gully:
                colour = summit[light]
            canvas.put(centre + dx, y, colour)


def mountains(theme: Theme) -> Canvas:
    canvas = Canvas(640, HEIGHT, wrap=True)
    for centre, top in ((20, 140), (150, 128), (290, 146), (410, 122), (540, 142)):
        peak(canvas, centre, top, theme.far_rock, (), 0)
    for centre, top in ((90, 138), (350, 150), (215, 98), (490, 112)):
        main = top < 120
        summit = theme.summit if main or not theme.volcanic else ()
        peak(canvas, centre, top, theme.rock, summit, 11 if main and theme.volcanic else 0)
    return canvas


def pine(canvas: Canvas, x: int, base: int, height: int, colours: Ramp) -> None:
    for row in range(height):
        half = int(row * 0.2 + row % 5 * 0.45)
        canvas.rect(x - half, base - height + row, half + 1, 1, colours[1])
        canvas.rect(x + 1, base - height + row, half, 1, colours[0])


def spire(canvas: Canvas, x: int, base: int, height: int, colours: Ramp) -> None:
    for row in range(height):
        half = int(1 + row * 0.16 + 2 * noise(row / 5, 0, 99, x))
        canvas.rect(x - half, base - height + row, 2 * half, 1, colours[1])
        canvas.rect(x - half, base - height + row, half * 2 // 3 + 1, 1, colours[2])
        canvas.put(x + half - 1, base - height + row, colours[3])


def hills(theme: Theme) -> Canvas:
    canvas = Canvas(560, HEIGHT, wrap=True)
    for seed, (level, colours) in enumerate(((172, theme.hill[1:]), (196, theme.hill[:3]))):
        tops = [int(level + 36 * noise(x / 70, 0, 8, seed + 11)) for x in range(560)]
        density = 0.3 if theme.volcanic else 0.8
        for x in range(0, 560, 6):
            if noise(x / 40, 3, 14, seed) > 0.55 and chance(x, seed) < density:
                height = int(11 + (10 + 6 * seed) * chance(x))
                (spire if theme.volcanic else pine)(
                    canvas, x, tops[x] + 4, height, [*theme.hill[1 - seed :], theme.hill[3]]
                )
        for x, top in enumerate(tops):
            for y in range(top, HEIGHT):
                body = dither(colours[:2], 1 - (y - top) / 36, x, y)
                canvas.put(x, y, colours[2] if y < top + 2 else body)
    return canvas


def crown(canvas: Canvas, x: float, y: float, radius: float, colours: Ramp) -> None:
    """A mass of leaves, clump by clump from the shaded side to the lit one."""
    canvas.ball(x, y, radius, radius * 0.8, colours[:1])
    clumps = []
    for clump in range(int(radius * radius / 5)):
        angle, reach = chance(clump, int(x)) * math.tau, chance(int(x), clump, 1) ** 0.5
        clumps.append((math.sin(angle) * reach, math.cos(angle) * reach))
    for v, u in sorted(clumps, reverse=True):
        light = max(0, min(2, int(1.3 - 1.3 * v - 0.6 * u)))
        canvas.ball(x + u * radius, y + v * radius * 0.8, 4, 3, colours[light : light + 2])


def thicket(theme: Theme) -> Canvas:
    canvas, colours = Canvas(600, HEIGHT, wrap=True), theme.thicket
    for x, height in ((40, 58), (74, 40), (236, 48), (380, 66), (414, 44), (530, 36)):
        if theme.volcanic:
            spire(canvas, x, 256, height + 14, colours)
            spire(canvas, x + 11, 256, height // 2 + 8, colours)
        else:
            canvas.rect(x - 2, 252 - height, 5, height, colours[0])
            canvas.rect(x - 2, 252 - height, 1, height, colours[1])
            crown(canvas, x, 252 - height, 9 + height / 5, colours)
    for x in range(0, 600, 15):
        y, radius = 252 - 9 * noise(x / 50, 0, 12, 4), 7 + 5 * chance(x)
        if theme.volcanic:
            canvas.ball(x, y + 4, radius * 1.3, radius, colours[:3])
        else:
            crown(canvas, x, y, radius, colours)
    return canvas.rect(0, 254, 600, HEIGHT - 254, colours[0])


def water(theme: Theme, frame: int) -> Canvas:
    canvas, phase = Canvas(128, HEIGHT, wrap=True), frame * math.tau / 8
    body = theme.liquid[:4]
    for x in range(128):
        top = WATER_LINE + round(0.6 + 1.1 * math.sin(x * math.tau / 32 + phase))
        for y in range(top, HEIGHT):
            sway = 2 * math.sin(y / 3 + phase)
            ripple = noise((x + sway) / 16, y / 2.2, 8, 6)
            colour = dither(body, 0.86 - (y - top) / 38 + (ripple - 0.5) * 0.4, x, y, 0.3)
            canvas.put(x, y, theme.liquid[4] if y == top else colour)
    for glint in range(9):
        length = (1, 3, 5, 3, 1, 0, 0, 0)[(frame + glint * 3) % 8]
        x, y = int(chance(glint, 1) * 128), 274 + int(chance(glint, 2) * 18)
        canvas.rect(x - length // 2, y, length, 1, theme.liquid[4 if y < 282 else 3])
    return canvas


def fog(theme: Theme) -> Canvas:
    colour = rgb("ff8a4a") if theme.volcanic else rgb("f2f9ff")
    veils = [CLEAR, faded(colour, 12), faded(colour, 24), faded(colour, 36)]

    def veil(x: int, y: int) -> Colour | None:
        thickness = noise(x / 80, y / 12, 6, 2) * 0.9 - abs(y - 266) / 70
        return dither(veils, thickness, x, y) if y > 200 else None

    return Canvas(480, HEIGHT).paint(veil)


def add_to(library: Library) -> None:
    for theme in (MEADOW, VOLCANO):
        folder, border = f"platformer/{theme.name}", [8, 12, 8, 4]
        floor = ground(theme, cobbles(theme.soil), theme.soil[1])
        library.sprite(f"{folder}/floor", floor, border=border)
        pillar = ground(theme, blocks(theme.masonry), theme.masonry[1])
        library.sprite(f"{folder}/pillar", pillar, border=border)
        for draw in (sky, clouds, mountains, hills, thicket, fog):
            library.sprite(f"{folder}/{draw.__name__}", draw(theme))
        loop = {"frames": 8, "ms": 220 if theme.volcanic else 140}
        library.sprite(f"{folder}/water", [water(theme, frame) for frame in range(8)], loop=loop)
