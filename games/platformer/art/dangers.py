"""The platformer's enemies and hazards."""

from __future__ import annotations

import math

from canvas import (
    BLUE, FIRE, GOLD, GREEN, INK, RED, STEEL, VIOLET, WHITE, WOOD,
    Canvas, Colour, Ramp, digits, noise, polar, shade,
)  # fmt: skip
from library import Library

ANGRY_EYE = "kk.. wwkk wwkw .ww."


def spider(frame: int, shell: Ramp, mark: Colour) -> Canvas:
    canvas = Canvas(64, 48)
    canvas.ball(28, 38 + (frame == 1) * 0.6, 7.5, 5.5, shell).ball(39, 39.5, 5, 4.5, shell[:4])
    canvas.stamp(24, 35, "m..m.. .m..m. m..m..", {"m": mark})
    canvas.stamp(38, 37, "ww.ww wk.wk ..... .w..w", digits(shell))
    canvas.outline()
    legs = ((26, 21, 19), (30, 27, 25), (32, 33, 33), (37, 40, 42))
    for leg, (hip, knee, foot) in enumerate(legs):
        phase = (frame + leg * 2) % 3
        joints = ((hip, 44), (knee, (41, 42, 43, 44)[leg]), (foot + phase - 1, 47 - (phase == 1)))
        canvas.paste(Canvas(64, 48).line(shell[3], *joints).outline())
    return canvas


def bird(frame: int, feathers: Ramp) -> Canvas:
    canvas = Canvas(48, 48)
    canvas.polygon(feathers[1], (19, 23), (13, 21), (15, 25), (13, 27), (19, 27))
    canvas.polygon(feathers[3], (25, 18), (23, 15), (27, 17), (27, 15), (29, 19))
    canvas.ball(24.5, 24.5, 7.5, 6.5, feathers[1:]).ball(27, 28, 4, 2.5, [feathers[4], WHITE])
    canvas.stamp(31, 23, "333.. 22222 111..", digits(GOLD))
    canvas.stamp(26, 20, ANGRY_EYE, digits(feathers))
    tip = (13, 23, 32)[frame]
    wing = Canvas(48, 48).polygon(feathers[2], (24, 24), (21, tip), (16, tip), (18, 25))
    wing.line(feathers[4], (20, tip), (16, tip)).line(feathers[3], (23, 24), (21, tip))
    return canvas.paste(wing.outline(feathers[0])).outline()


def fish(frame: int, scales: Ramp, fins: Ramp) -> Canvas:
    canvas = Canvas(48, 48)
    canvas.polygon(fins[2], (19, 18), (19, 13), (22, 15), (24, 12), (28, 17))
    canvas.polygon(fins[1], (21, 28), (20, 32), (26, 29))
    canvas.polygon(fins[2], (18, 23), (12 + frame, 18 + frame), (14, 23), (12 + frame, 28 - frame))
    canvas.ball(24.5, 23, 8, 7.5, scales[1:]).ball(24.5, 28, 5, 2.4, [scales[4]])
    mouth = ("kkkkkk .wkwkw ..kkkk ..rkk. ..w.w.", "kkkkkk .wkwkw")[frame]
    canvas.stamp(27, 24, mouth, digits(scales, r=RED[2])).stamp(26, 18, ANGRY_EYE, digits(scales))
    canvas.stamp(19, 22 + frame, "33.. 2332 .22.", digits(fins))
    return canvas.outline()


def saw() -> Canvas:
    def blade(x: int, y: int) -> Colour | None:
        radius = math.hypot(x - 15.5, y - 15.5)
        angle = math.degrees(math.atan2(y - 15.5, x - 15.5))
        if radius > 11.3 + 4 * (angle % 36) / 36:
            return None
        if radius > 10 or 7 < radius < 8:
            return STEEL[4 if radius > 10 else 1]
        return STEEL[3 if angle % 180 < 50 else 2]

    canvas = Canvas(32, 32).paint(blade).ball(16, 16, 5, 5, [INK]).ball(16, 16, 4, 4, RED[1:4])
    return canvas.rect(15, 15, 2, 2, INK).outline()


def axe() -> Canvas:
    def blade(x: int, y: int) -> Colour | None:
        across, along = abs(x - 23.5), abs(y - 105.5)
        radius = math.hypot(across, along)
        if radius > 14.5 or along > 2.5 + across * across / 11:
            return None
        return STEEL[4 if radius > 12.5 else 3 if radius > 10.5 else 2 if y < 106 else 1]

    canvas = Canvas(48, 128).paint(blade).rect(22, 64, 4, 50, WOOD[1]).rect(22, 64, 2, 50, WOOD[3])
    for y in (72, 92, 101, 109):
        canvas.rect(21, y, 6, 2, GOLD[1]).rect(21, y, 3, 1, GOLD[3])
    canvas.ball(24, 64, 4.5, 4.5, STEEL).rect(23, 63, 2, 2, INK)
    return canvas.ball(24, 106, 2.5, 2.5, RED[1:]).outline()


def spike_block() -> Canvas:
    canvas, centre = Canvas(24, 24), (11.9, 11.9)
    for angle in range(0, 360, 45):
        base = (polar(centre, 7, angle - 18), polar(centre, 7, angle + 18))
        canvas.polygon(STEEL[4], base[0], polar(centre, 11, angle), base[1])
    canvas.ball(12, 12, 7.5, 7.5, STEEL[:3]).ball(12, 12, 4, 4, [INK])
    return canvas.glow(12, 12, 3, 3, FIRE[1:]).outline()


def flame(frame: int, colours: Ramp) -> Canvas:
    def tongue(x: int, y: int) -> Colour | None:
        tail = max(0, y - 23) / 19
        sway = math.sin(y * 0.4 - frame * math.pi / 2) * 2 * tail
        heat = 1 - math.hypot((x - 23.5 + sway) / 8, min(0, y - 23) / 8) - tail * 0.8
        heat += (noise(y / 3 - frame, x / 2, 4, 1) - 0.5) * 0.7 * tail
        return shade(colours[1:], heat * 1.5) if heat > 0 and tail < 1 else None

    canvas = Canvas(48, 48).paint(tongue).outline(colours[0])
    return canvas.rect(21, 21, 1, 3, colours[0]).rect(26, 21, 1, 3, colours[0])


def spikes() -> Canvas:
    canvas = Canvas(16, 16, wrap=True)
    spike = "..4... ..4... ..43.. .443.. .442.. .4322. .4322. 44321. 443211 433211 433211"
    for x in (1, 9):
        canvas.stamp(x, 2, spike, digits(STEEL))
    return canvas.rect(0, 13, 16, 3, STEEL[0]).rect(0, 13, 16, 1, STEEL[2]).outline()


def spike_platform() -> Canvas:
    canvas = Canvas(16, 16, wrap=True)
    for x in range(0, 16, 4):
        canvas.stamp(x, 1, ".4. .4. 442 432", digits(STEEL))
    canvas.rect(0, 5, 16, 7, STEEL[0]).rect(0, 5, 16, 1, STEEL[2])
    canvas.paint(lambda x, y: RED[2] if 7 <= y <= 10 and (x + y) % 8 < 4 else None)
    return canvas.outline()


def add_to(library: Library) -> None:
    for name, frames in {
        "spider": [spider(frame, VIOLET, GOLD[3]) for frame in range(3)],
        "jumping_spider": [spider(frame, RED, WHITE) for frame in range(3)],
        "bird": [bird(frame, VIOLET) for frame in range(3)],
        "faster_bird": [bird(frame, RED) for frame in range(3)],
        "fish": [fish(frame, GREEN, GOLD) for frame in range(2)],
        "faster_fish": [fish(frame, RED, VIOLET[1:]) for frame in range(2)],
    }.items():
        library.sprite(f"platformer/{name}", frames)
    for draw in (saw, axe, spike_block, spikes, spike_platform):
        library.sprite(f"platformer/{draw.__name__}", draw())
    for name, colours in (("blue_flame", BLUE), ("fire_flame", FIRE)):
        frames = [flame(frame, colours) for frame in range(4)]
        library.sprite(f"platformer/{name}", frames, loop={"frames": 4, "ms": 80})
