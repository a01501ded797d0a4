"""The ship game: ships, shots, enemies and space."""

from __future__ import annotations

import math

from canvas import (
    BLUE, CLEAR, FIRE, GOLD, GREEN, INK, RED, STEEL, VIOLET, WHITE,
    Canvas, Colour, Ramp, chance, digits, dither, faded, noise, polar, ramp, shade, star,
)  # fmt: skip
from library import Library

PLASMA = ramp("2b55b8 27a8e8 5fe8f5 c8fff8 ffffff")
VENOM = ramp("8a1c6a e0348f ff7ac0 ffffff")

HULL = """
    ..............ggggg...........
    ...1223333444gGwwGGgg.........
    .012344444444gGGGGGGgg443.....
    .01233CCCC3333ggggggg44444CC..
    .0112bbbbbb223333333333333bbb4
    .00112222222222222222222aaa...
    ...0011111111111111100........
"""
BACKS = ("........3344443ggg............", "......2334444444443...........")
BELLIES = (".011222222222222222222222aaab3", ".0011111000011111111111112aaa2")


def ship(pose: int, paint: Ramp) -> Canvas:
    """Pose 0 dives and shows its back, pose 4 climbs and shows its belly."""
    bank = pose - 2
    canvas = Canvas(34, 18)

    def wing(root: int, tip: int, colours: Ramp) -> None:
        sweep = 5 if abs(tip - root) > 3 else 7
        canvas.polygon(colours[1], (9, root), (sweep, tip), (sweep + 4, tip), (19, root))
        canvas.line(colours[2], (sweep + 4, tip), (19, root))
        canvas.line(colours[0], (9, root), (sweep, tip))
        if abs(tip - root) > 3:
            canvas.line(STEEL[3], (sweep, tip), (sweep + 8, tip))

    wing(7, (1, 3, 5, 3, 1)[pose], paint[1:] if bank <= 0 else paint)
    if abs(bank) < 2:
        canvas.polygon(paint[2], (6, 6), (4, 2 + bank), (6, 2 + bank), (11, 6))
        canvas.line(paint[3], (6, 2 + bank), (11, 6))
    legend = digits(STEEL, a=paint[1], b=paint[2], C=paint[3], g=BLUE[0], G=PLASMA[2])
    rows = HULL.split()
    if bank < 0:
        rows[0] = BACKS[-bank - 1]
        rows[1:4] = [rows[1].replace("wwGG", "GwwG"), rows[2], rows[3].replace("ggggg", "gGGGg", 1)]
    if bank > 0:
        rows[2:4] = [rows[3], rows[4]]
        rows[4] = BELLIES[bank - 1]
    canvas.stamp(3, 5, " ".join(rows), legend)
    wing(10, (16, 14, 12, 14, 16)[pose], paint[1:] if bank <= 0 else paint)
    canvas.outline()
    return canvas.stamp(0, 7, "..23 1344 1344 ..23", digits(FIRE))


def charge(frame: int) -> Canvas:
    canvas, centre = Canvas(33, 33), (16.5, 16.5)
    radius = 5.5 + math.sin(frame * math.pi / 2)
    canvas.ball(*centre, radius + 3, radius + 3, [faded(PLASMA[1], 70)])
    canvas.glow(*centre, radius, radius, PLASMA[1:])
    for spark in range(7):
        distance = 15 - (frame + spark * 3) % 8 * 1.1
        angle = spark * 360 / 7 + distance * 4
        canvas.line(PLASMA[1], polar(centre, distance, angle), polar(centre, distance - 2, angle))
        canvas.put(*polar(centre, distance - 2, angle), PLASMA[3])
    return canvas


def shot(frame: int) -> Canvas:
    canvas = Canvas(24, 32).ball(12, 16, 12, 4, [faded(FIRE[1], 90)])
    for y, start in ((13, 4), (18, 1)):
        canvas.rect(start + 3 * frame, y, 6, 1, FIRE[2])
    canvas.ball(13, 16, 11, 2, [FIRE[2]])
    return canvas.glow(17, 16, 7, 3 + frame * 0.6, FIRE[2:])


def charged_shot(frame: int) -> Canvas:
    canvas = Canvas(29, 22).ball(17, 11, 12, 11, [faded(PLASMA[0], 110)])
    for row in range(3, 19, 2):
        start = abs(row - 10.5) * 0.9 + chance(row, frame) * 6
        canvas.line(PLASMA[row // 2 % 2], (start, row), (18, row), width=2)
    return canvas.glow(19, 11, 9.5, 9 + frame, PLASMA)


def weaver(frame: int) -> Canvas:
    """Its gun is at the top, and lights up on frame 3."""
    canvas = Canvas(16, 32)
    for strand in (-1, 1, 0):
        for y in range(17, 31 - 3 * abs(strand)):
            sway = math.sin(y * 0.55 - frame * math.tau / 3 + strand) * (y - 15) / 9
            canvas.put(8 + strand * 3 + sway, y, VIOLET[3 if y % 4 else 4])
    canvas.ball(8.5, 6, 3, 5, VIOLET[:4]).ball(8, 13, 6, 6.5, VIOLET)
    canvas.stamp(3, 1, "..3443 432221 ..1110", digits(STEEL))
    pupil = VENOM[1] if frame == 3 else INK
    canvas.stamp(3, 11, ".www. wkkww wkkw4 .w44.", digits(VIOLET, k=pupil))
    canvas.outline()
    return canvas.glow(3.5, 2.5, 3, 2.6, VENOM[1:]) if frame == 3 else canvas


def spreader(frame: int) -> Canvas:
    canvas = Canvas(32, 32)
    for angle in range(-100, 101, 40):
        base = (18, 15)
        tip = polar(base, 14, angle)
        canvas.polygon(GOLD[2], polar(base, 10, angle - 14), tip, polar(base, 10, angle + 14))
    for angle in (150, 180, 210):
        tip = polar((12, 23), 9 - 2 * (frame == 3), angle)
        canvas.line(STEEL[1], (12, 23), tip, width=3).line(STEEL[3], (12, 23), tip)
    canvas.ball(17, 15, 12, 12, GREEN)
    for radius in (6, 10):
        for angle in range(-80, 81, 3):
            x, y = polar((14, 15), radius, angle)
            canvas.put(x, y, GREEN[0 if angle > -20 else 1])
    canvas.paste(Canvas(32, 32).ball(13, 24, 5.5, 4.5, STEEL[:4]).outline())
    canvas.ball(11, 13, 5.5, 5, [INK]).glow(11, 13, 4.5, 4, VENOM if frame == 3 else FIRE[1:])
    canvas.rect(9 + (frame == 1), 11, 2, 4, INK)
    for lamp in range(3):
        canvas.rect(21, 9 + lamp * 5, 2, 2, GOLD[4] if frame in (lamp, 3) else GOLD[0])
    return canvas.outline()


def chaser(frame: int) -> Canvas:
    canvas, centre = Canvas(15, 15), (7.5, 7.5)
    for angle in range(0, 360, 60):
        canvas.line(STEEL[3], centre, polar(centre, 6.3, angle + frame * 15))
    canvas.ball(*centre, 4.7, 4.7, RED).outline()
    return canvas.stamp(4, 6, "kkkk. kw2kk .kkk.", digits(FIRE, w=FIRE[4 - frame % 2]))


def explosion(frame: int) -> Canvas:
    canvas, age = Canvas(32, 32), frame / 5
    heat = [*ramp("3a2f4d 5a4560"), *FIRE]
    for puff in range(9):
        x, y = polar((16, 16), (2 + 9 * age**0.6) * (0.6 + 0.4 * chance(puff)), puff * 40)
        radius = (3, 5.5, 6, 5, 3.6, 2)[frame] * (0.7 + 0.4 * chance(puff, 1))
        canvas.ball(x, y, radius, radius, heat[max(0, 4 - frame) : 8 - frame])
    if frame < 3:
        canvas.glow(16, 16, (6, 8, 5)[frame], (6, 8, 5)[frame], [*FIRE[3:], WHITE])
    elif frame < 5:
        canvas.ball(16, 16, frame * 2 - 2, frame * 2 - 2, [CLEAR])
    for spark in range(10):
        canvas.put(*polar((16, 16), 8 + 7 * age * chance(spark, 2) ** 0.3, spark * 37), FIRE[3])
    return canvas


def nebula() -> Canvas:
    cold = ramp("0a0820 0e0c2a 121538 15214a 183259 1d4866")
    warm = ramp("0a0820 0e0c2a 1b1038 2b1547 421c55 5e2760")

    def gas(x: int, y: int, seed: int) -> float:
        layers = ((6, 0.5), (14, 0.27), (32, 0.15), (70, 0.08))
        return sum(weight * noise(x * n / 720, y * n / 560, n, seed) for n, weight in layers)

    def sky(x: int, y: int) -> Colour:
        band = 135 + 60 * math.sin(x * math.tau / 720)
        blue = gas(x, y, 3) * 1.7 - 0.25 - abs(y - band + 45) / 200
        pink = gas(x, y, 8) * 1.7 - 0.2 - abs(y - band - 45) / 200
        light = max(blue, pink) * min(1, 0.55 + abs(blue - pink) * 3)
        return dither(cold if blue > pink else warm, light, x, y, 0.9)

    canvas = Canvas(720, 270).paint(sky)
    planet(canvas, 370, 72, 34)
    return canvas.ball(96, 214, 9, 9, ramp("121538 232a55 3a4273 565f86"))


def planet(canvas: Canvas, cx: int, cy: int, radius: int) -> None:
    crust = ramp("120f2e 241a48 3d2760 62376f 8f4f78 bd7682")

    def colour_at(x: int, y: int) -> Colour | None:
        u, v = (x - cx) / radius, (y - cy) / radius
        along, across = u * 0.96 - v * 0.28, u * 0.28 + v * 0.96
        ring, rest = math.hypot(along, across * 4.2), 1 - u * u - v * v
        if 1.3 < ring < 1.9 and not 1.62 < ring < 1.7 and (across > 0 or rest < 0):
            return dither(crust[1:], 0.55 - along * 0.2, x, y)
        if rest < 0:
            return None
        stripes = 0.16 * noise(along * 1.5, across * 7, 99, 4)
        return dither(crust, 0.16 - 0.36 * u - 0.3 * v + 0.3 * rest**0.5 + stripes, x, y)

    canvas.paint(colour_at)


def stars(count: int, near: bool) -> Canvas:
    canvas = Canvas(640, 360, wrap=True)
    for index in range(count):
        x, y = int(chance(index, count, 1) * 640), int(chance(index, count, 2) * 360)
        colour = shade([STEEL[3], BLUE[3], GOLD[4], VIOLET[4]], chance(index, 3))
        if near and index % 3 == 0:
            canvas.rect(x - 2, y, 5, 1, faded(colour, 110)).rect(x, y - 2, 1, 5, faded(colour, 110))
        elif near:
            canvas.rect(x, y, 4, 1, faded(colour, 70))
        canvas.put(x, y, faded(colour, 255 if near else 60 + 130 * chance(index, 4)))
    return canvas


def add_to(library: Library) -> None:
    poses = [ship(pose, paint) for paint in (RED, BLUE, GOLD, GREEN) for pose in range(5)]
    library.sprite("ship/ship", poses, columns=5)
    for row in (1, 2, 3):
        library.alias(f"ship/ship_{row + 1}", "ship/ship", first=5 * row)
    for draw, frames in (
        (charge, 8), (shot, 2), (charged_shot, 2), (weaver, 4), (spreader, 4), (chaser, 4),
        (explosion, 6),
    ):  # fmt: skip
        library.sprite(f"ship/{draw.__name__}", [draw(frame) for frame in range(frames)])
    library.sprite("ship/enemy_shot", [Canvas(8, 8).glow(4, 4, 4, 4, VENOM[i:]) for i in (0, 1)])
    shield = """
        4444433333 4333ww2221 4333ww2221 43wwwwww21 43wwwwww21
        .333ww221. .333ww221. ..332221.. ...3221... ....21...."""
    library.sprite("ship/hud_health", Canvas(12, 12).stamp(1, 1, shield, digits(GREEN)).outline())
    bolt = "....443 ...432. ..432.. .433... 4333332 ...332. ..332.. ..32... .32.... .2....."
    library.sprite("ship/hud_charge", Canvas(12, 12).stamp(2, 1, bolt, digits(PLASMA)).outline())
    library.sprite("ship/hud_score", star(12, GOLD))
    library.sprite("ship/nebula", nebula())
    library.sprite("ship/stars_far", stars(260, near=False))
    library.sprite("ship/stars_near", stars(36, near=True))
