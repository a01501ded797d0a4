"""The platformer's player: a cat in a hooded coat, with its scarf and glow."""

from __future__ import annotations

import math

from canvas import CLOTH, GOLD, INK, WHITE, WOOD, Canvas, digits, faded, polar, rgb
from library import Library

HALO = [faded(WHITE, alpha) for alpha in (90, 150, 220)]
WOOL = rgb("fff3d6")
WOOL_SHADE = rgb("e0bf9c")
LEGEND = digits(
    CLOTH,
    w=rgb("fffffe"),  # Pure white is a cloth colour, and would take the tint.
    F=rgb("ffe9c4"),
    f=rgb("e8b98c"),
    r=rgb("ff9a8f"),
    S=WOOL,
    s=WOOL_SHADE,
    B=WOOD[2],
    b=WOOD[1],
)

HEAD = """
    .33.........32..
    .3r33.....33r2..
    .3rr3333333rr1..
    .33333333332221.
    333333222222222.
    3332221000000021
    332220ffffffff01
    32220fFwkFFFwkF1
    22220fFkkFFFkkF1
    22220fFkkFFFkkF1
    12220frrFFkFFrr1
    .12220fFFFFFFf1.
    ..11111ffffff1..
"""
HOOD = """
    .33..........22.
    .3233......3221.
    .32233333332221.
    .33333332222222.
    3333332212222221
    3332222212222221
    3322222212222221
    3222222212222221
    2222222212222211
    2222222212222111
    1222222112221110
    .11222111111110.
    ..111100000000..
"""
COAT = """
    sSSSSSSSSs
    .ssssssSs.
    .22222232.
    3222222321
    2111111110
"""

Spot = tuple[int, int]


def hero(
    bob: int, feet: tuple[Spot, Spot], hands: tuple[Spot, Spot], face: str = "calm", lean: int = 0
) -> Canvas:
    """Feet and hands are placed from the middle of the ground, the far one first."""
    canvas = Canvas(48, 48)
    canvas.stamp(24 + feet[0][0], 30 + feet[0][1], "bb. bbb", LEGEND)
    canvas.stamp(24 + hands[0][0], 30 + hands[0][1], "ff ff", LEGEND)
    canvas.stamp(19, 25 + min(bob, 0), COAT, LEGEND)
    canvas.stamp(24 + feet[1][0], 30 + feet[1][1], "BB. BBB", LEGEND)
    x, y = 16 + lean, 12 + bob
    canvas.stamp(x, y, HOOD if face == "away" else HEAD, LEGEND)
    if face == "gasp":
        canvas.stamp(x + 10, y + 10, "k r", LEGEND)
    canvas.stamp(24 + hands[1][0], 30 + hands[1][1], "FF Ff", LEGEND)
    return canvas.outline()


def sheet() -> list[Canvas]:
    stand, rest = ((1, 0), (-4, 0)), ((4, -3), (-4, -3))
    frames = {
        0: hero(0, stand, rest),
        1: hero(0, stand, rest),
        2: hero(1, stand, ((4, -2), (-4, -2))),
        3: hero(1, stand, ((4, -2), (-4, -2))),
        4: hero(0, ((-6, -1), (3, 0)), ((5, -4), (-6, -3)), lean=1),
        5: hero(-1, ((-2, -1), (-1, 0)), ((3, -4), (-3, -4)), lean=1),
        6: hero(0, ((3, 0), (-6, -1)), ((-6, -3), (3, -3)), lean=1),
        7: hero(-1, ((-1, 0), (-2, -1)), ((3, -4), (-1, -4)), lean=1),
        8: hero(-2, ((3, -2), (-4, 0)), ((7, -8), (-7, -4))),
        9: hero(-2, ((3, -2), (-5, -1)), ((7, -7), (-7, -5))),
        12: hero(-1, ((3, -1), (-6, -1)), ((7, -7), (-9, -7)), "gasp"),
        16: hero(0, ((1, -2), (-4, 0)), ((6, -5), (-9, -9)), "away"),
        17: hero(0, ((1, 0), (-4, -2)), ((8, -9), (-8, -5)), "away"),
    }
    return [frames.get(index, Canvas(48, 48)) for index in range(24)]


def scarf(streaming: bool, step: int) -> Canvas:
    canvas = Canvas(24, 12)
    for along in range(12 if streaming else 8):
        wave = math.sin(along * 0.7 - step * math.pi / 2) * along / (8 if streaming else 14)
        y = 5.4 + wave + (-0.08 if streaming else 0.4) * along
        striped = along in ((7, 8) if streaming else (5,))
        canvas.put(12 - along, y, CLOTH[3] if striped else WOOL)
        canvas.put(12 - along, y + 1, CLOTH[2] if striped else WOOL_SHADE)
    return canvas.outline(INK)


def glow(frame: int) -> Canvas:
    canvas, centre = Canvas(40, 40), (20, 20)
    radius = 16.5 + math.sin(frame * math.pi / 4)
    canvas.ball(*centre, radius, radius, [faded(GOLD[4], 220)])  # A rim that shows on any sky.
    canvas.glow(*centre, radius - 1, radius - 1, HALO)
    for spark in range(4):
        x, y = polar(centre, 16.5, spark * 90 + frame * 90 / 8)
        canvas.stamp(int(x) - 1, int(y) - 1, ".3. 3w3 .3.", digits(GOLD, w=GOLD[4]))
    return canvas


def add_to(library: Library) -> None:
    library.sprite("platformer/player", sheet(), columns=4, tinted=CLOTH)
    scarves = [scarf(streaming, step) for streaming in (False, True) for step in range(4)]
    loop = {"frames": 4, "ms": 110}
    library.sprite("platformer/scarf", scarves, columns=4, tinted=CLOTH, loop=loop)
    library.sprite("platformer/glow", [glow(frame) for frame in range(8)], tinted=HALO)
    life = Canvas(12, 12).stamp(1, 1, """
        33......22 3r3....2r2 3333332222 3322222221 32ffffff21
        2fkFFFFkf1 2FkFFFFkF1 2rFFkkFFr1 .1FFFFFF1. ..111111..""", LEGEND)  # fmt: skip
    library.sprite("platformer/hud_life", life.outline(), tinted=CLOTH)
