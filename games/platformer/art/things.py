"""The platformer's pickups, pads, platforms and climbables."""

from __future__ import annotations

import math

from canvas import (
    BLUE, CLEAR, GOLD, GREEN, INK, RED, STEEL, WHITE, WOOD,
    Canvas, Ramp, digits, faded, polar, ramp, star,
)  # fmt: skip
from library import Library

SAND = ramp("6f4a45 a3735a cfa070 eecb92 fff0c4")


def coin(frame: int, size: int = 16) -> Canvas:
    middle = size / 2
    half_height = min(6, middle - 1)
    half = half_height * (1, 0.8, 0.5, 0.2, 0.5, 0.8)[frame]
    canvas = Canvas(size, size).ball(middle, middle, half, half_height, GOLD[1:])
    if half > 2:
        canvas.ball(middle, middle, half - 1.4, half_height - 1.4, [GOLD[2]])
        canvas.rect(size // 2 - 1, size // 2 - 2, 1, 4, GOLD[4])
        canvas.rect(size // 2, size // 2 - 2, 1, 4, GOLD[1])
    return canvas.outline(WOOD[0])


def twinkling(colours: Ramp, frame: int) -> Canvas:
    canvas = star(16, colours)
    sparkle = {1: "... .w.", 2: ".w. www .w.", 3: "... .w."}.get(frame, "")
    return canvas.stamp(12, 1, sparkle, {"w": WHITE})


def exit_star(frame: int) -> Canvas:
    canvas = Canvas(24, 24).glow(12, 12, 12, 12, [faded(GOLD[4], a) for a in (60, 120)])
    for spark in range(5):
        canvas.put(*polar((12, 12), 11, spark * 72 + frame * 9), WHITE)
    width = (1, 1, 1, 1, 0.8, 0.5, 0.5, 0.8)[frame]
    canvas.paste(star(24, [*GOLD, WHITE], width))
    return canvas.ball(12, 13, 3 * width, 3, BLUE[1:])


def pad(frame: int, colours: Ramp) -> Canvas:
    top = (24, 30, 35)[frame]
    canvas = Canvas(48, 48)
    for turn in range(3):
        y = top + 4 + (41 - top) * turn / 3
        canvas.line(STEEL[1], (27, y), (20, y + (41 - top) / 3)).line(STEEL[4], (20, y), (27, y))
    canvas.rect(17, 45, 14, 3, STEEL[1]).rect(17, 45, 14, 1, STEEL[3])
    cap = ".44444444444333. 43ww33ww33ww3322 2222222222222221 .11111111111111."
    return canvas.stamp(16, top, cap, digits(colours)).outline()


def capped(body: Canvas, left: bool, right: bool) -> Canvas:
    """Closes a platform's ends with an outline and rounded corners."""
    for x, wanted in ((0, left), (body.width - 1, right)):
        rows = [y for y in range(body.height) if body.get(x, y)[3]] if wanted else []
        for y in rows:
            body.put(x, y, CLEAR if y in (rows[0], rows[-1]) else INK)
    return body


def girder() -> Canvas:
    canvas = Canvas(16, 16).rect(0, 0, 16, 11, INK).rect(0, 1, 16, 9, STEEL[1])
    canvas.rect(0, 1, 16, 1, STEEL[4]).rect(0, 2, 16, 2, STEEL[3]).rect(0, 9, 16, 1, STEEL[0])
    return canvas.paint(lambda x, y: GOLD[2] if 5 <= y <= 7 and (x + y) % 8 < 4 else None)


def sandstone() -> Canvas:
    rows = """
        kkkkkkkkkkkkkkkk 4444443444444344 3333330333333033 3233302333330233 2223022232220222
        2222102222201022 2222210222012202 1221110111011110 1110111110111111 0011k0110kk01100
        kk00kk00k..k00kk ..kk..kk....kk.."""
    return Canvas(16, 16).stamp(0, 0, rows, digits(SAND))


def brick() -> Canvas:
    canvas = Canvas(16, 16).rect(1, 1, 14, 8, WOOD[2]).rect(1, 1, 14, 2, WOOD[4])
    canvas.rect(1, 3, 14, 1, WOOD[3]).rect(1, 8, 14, 1, WOOD[1]).rect(6, 6, 4, 1, WOOD[1])
    return canvas.stamp(3, 5, "3........3 0........0", digits(STEEL)).outline()


def static_platform() -> Canvas:
    canvas = Canvas(48, 16).rect(0, 0, 48, 9, INK).rect(0, 1, 48, 7, WOOD[2])
    canvas.rect(0, 1, 48, 1, WOOD[4]).rect(0, 2, 48, 2, WOOD[3]).rect(0, 7, 48, 1, WOOD[1])
    for x in (8, 24):
        canvas.rect(x + 7, 2, 1, 6, WOOD[0]).rect(x + 10, 5, 4, 1, WOOD[1])
        canvas.rect(x + 1, 4, 3, 1, WOOD[3])
    for x in (2, 42):
        bracket = ".443. .332. .302. .221. .221. .221. .221. k221k k110k .kkk."
        canvas.stamp(x - 1 + (x > 2), 1, bracket, digits(STEEL))
    return capped(canvas, True, True)


def checkpoint(reached: bool, step: int) -> Canvas:
    canvas = Canvas(16, 32).rect(2, 4, 2, 26, STEEL[2]).rect(2, 4, 1, 26, STEEL[4])
    canvas.ball(3, 3, 2, 2, GOLD[1:]).rect(1, 29, 5, 3, STEEL[1])
    cloth = GREEN[1:] if reached else RED
    for along in range(11 if reached else 8):
        wave = math.sin(along * 0.7 - step * math.pi / 2)
        top = (6 if reached else 17) + along * 0.35 + wave * along / 9
        canvas.rect(4 + along, int(top), 1, max(1, 8 - along * 2 // 3), cloth[2 + (wave > 0.3)])
    return canvas.outline()


def vine(colours: Ramp) -> Canvas:
    tall = Canvas(16, 57)  # Three periods, so that the middle one's outline joins up.
    for y in range(57):
        x = 7.5 + 1.6 * math.sin(y * math.tau / 19)
        tall.put(x, y, colours[2])
        tall.put(x + 1, y, colours[1])
    for y in range(0, 57, 19):
        tall.stamp(10, y + 2, "..44. .4332 3322. 21...", digits(colours))
        tall.stamp(1, y + 11, ".44.. 43332 .2232 ...12", digits(colours))
    return Canvas(16, 19).paste(tall.outline(colours[0]), 0, -19)


def ladder() -> Canvas:
    rows = ["k32k........k32k"] * 2 + ["k32kkkkkkkkkk32k", "k32344444443332k", "k32122222222132k"]
    rows += ["k32kkkkkkkkkk32k"] + ["k32k........k32k"] * 2
    return Canvas(16, 8).stamp(0, 0, " ".join(rows), digits(WOOD, k=WOOD[0]))


def rope() -> Canvas:
    knot = ".kkkkk. k44332k k33221k .k111k."
    twist = ".k432k. .k321k. .k214k. .k143k."
    end = "k44332k k32221k .k3k2k. .k.k.k."
    return Canvas(16, 12).stamp(5, 0, f"{knot} {twist} {end}", digits(SAND, k=WOOD[0]))


def heart(colours: Ramp) -> Canvas:
    rows = """
        .333..222. 3w43222221 3432222221 3222222221 2222222211 .22222211. ..222211.. ...2211...
        ....11...."""
    return Canvas(12, 12).stamp(1, 2, rows, digits(colours, w=colours[4])).outline()


def add_to(library: Library) -> None:
    def add(name: str, frames: Canvas | list[Canvas], **entry: object) -> None:
        library.sprite(f"platformer/{name}", frames, **entry)

    add("coin", [coin(frame) for frame in range(6)], loop={"frames": 6, "ms": 110})
    for name, colours in (("yellow", GOLD), ("green", GREEN), ("red", RED)):
        frames = [twinkling(colours, frame) for frame in range(8)]
        add(f"star_{name}", frames, loop={"frames": 8, "ms": 120})
    add("exit", [exit_star(frame) for frame in range(8)], loop={"frames": 8, "ms": 110})
    for name, colours in (("green", GREEN), ("wood", WOOD), ("red", RED)):
        add(f"pad_{name}", [pad(frame, colours) for frame in range(3)])
    ends = ((True, False), (False, False), (False, True), (True, True))
    add("rail_platform", [capped(girder(), *end) for end in ends])
    add("crumble_platform", [capped(sandstone(), *end) for end in ends])
    add("brick", brick())
    add("static_platform", static_platform(), border=[8, 0, 8, 0])
    flags = [checkpoint(reached, step) for reached in (False, True) for step in range(4)]
    add("checkpoint", flags, loop={"frames": 4, "ms": 140})
    add("vine_green", vine(GREEN))
    add("vine_brown", vine(WOOD))
    add("ladder", ladder())
    add("rope", rope(), border=[0, 4, 0, 4])
    add("rail_across", Canvas(4, 4).stamp(0, 0, "0000 3331 2221 0000", digits(STEEL)))
    add("rail_down", Canvas(4, 4).stamp(0, 0, "0320 0320 0320 0110", digits(STEEL)))
    add("hud_heart", [heart(RED), heart([STEEL[0]] * 3 + [STEEL[1]] * 2)])
    add("hud_score", coin(0, 12))
