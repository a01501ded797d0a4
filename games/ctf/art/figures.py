"""Soldiers, flags and icons. Soldiers face right, and what is CLOTH takes the team's colour."""

from __future__ import annotations

import math

from canvas import (
    CLOTH, FIRE, GOLD, INK, STEEL, WHITE, WOOD, BLUE, Canvas, digits, faded, polar, ramp,
)  # fmt: skip
from library import Library

SKIN = ramp("b9704f eeb088 ffd9b3")
KHAKI = ramp("3a3b2c 5b5c3a 85834d b3ac6c")
X, Y = 22, 11  # The middle of a soldier's frame.


def soldier(kind: str, frame: int) -> Canvas:
    """Frames 0 to 3 walk, and 4 fires."""
    canvas = Canvas(2 * X, 2 * Y)
    swing, kick = (0, 4, 0, -4, 0)[frame], frame // 4
    canvas.ball(X + swing, Y - 3, 3.5, 2, WOOD[:3]).ball(X - swing, Y + 3, 3.5, 2, WOOD[:3])
    if kind == "sniper":
        sway = swing // 4
        cape = (X, Y - 6), (X - 9, Y - 5 + sway), (X - 7, Y), (X - 9, Y + 4 + sway), (X, Y + 5)
        canvas.polygon(CLOTH[0], *cape).line(CLOTH[1], (X - 3, Y - 3), (X - 7, Y - 3 + sway))
    elif kind == "trooper":
        canvas.rect(X - 8, Y - 4, 5, 8, KHAKI[1]).rect(X - 8, Y - 4, 4, 3, KHAKI[3])
        canvas.rect(X - 8, Y, 4, 3, KHAKI[2])
    else:
        canvas.line(CLOTH[3], (X - 3, Y), (X - 6, Y - 1), (X - 9, Y + swing // 2), width=2)
    shoulders = 6 if kind == "scout" else 7.4
    canvas.ball(X - 1 - kick, Y, 3.8, shoulders, CLOTH)
    canvas.line(CLOTH[2], (X, Y - 5), (X + 7 - kick, Y - 2), width=2)
    canvas.line(CLOTH[1], (X, Y + 5), (X + 5 - kick, Y + 2), width=2)
    muzzle = X + {"scout": 10, "trooper": 13, "sniper": 16}[kind] - kick
    canvas.rect(X + 2, Y - 1, muzzle - X - 2, 2, STEEL[1]).rect(X + 2, Y - 1, 7, 1, STEEL[3])
    if kind == "sniper":
        canvas.rect(X + 4, Y, 7, 1, WOOD[2]).rect(muzzle - 1, Y - 1, 1, 2, STEEL[3])
    canvas.rect(X + 7 - kick, Y - 3, 2, 2, SKIN[1]).rect(X + 5 - kick, Y + 1, 2, 2, SKIN[1])

    head = Canvas(canvas.width, canvas.height)
    if kind == "scout":
        head.ball(X + 2, Y, 3, 2.4, CLOTH[1:3]).ball(X - 1, Y, 3.2, 3.2, CLOTH[1:])
    elif kind == "trooper":
        head.ball(X - 0.5, Y, 4, 4, CLOTH).rect(X - 4, Y - 1, 7, 1, STEEL[4])
    else:
        head.ball(X - 0.5, Y, 4.4, 4.4, KHAKI[1:]).ball(X - 0.5, Y, 2.6, 2.6, CLOTH[1:])
    canvas.paste(head.outline()).outline()
    if frame == 4:
        canvas.polygon(FIRE[2], (muzzle, Y - 1), (muzzle + 3, Y - 5), (muzzle + 3, Y + 4))
        canvas.glow(muzzle + 3, Y, 4, 2.6, FIRE[2:])
    return canvas


def fallen() -> Canvas:
    canvas = Canvas(26, 22)
    for side in (-1, 1):
        canvas.line(KHAKI[1], (14, 11 + side * 2), (20, 11 + side * 4), width=3)
        canvas.ball(22, 11.5 + side * 4, 1.6, 2.2, WOOD[:3])
        canvas.line(CLOTH[0], (10, 11 + side * 3), (8 + side * 2, 11 + side * 8), width=2)
        canvas.rect(7 + side * 2, 10 + side * 8, 2, 2, SKIN[1])
    canvas.ball(12, 11.5, 5, 4.2, CLOTH[:3]).ball(5, 11.5, 3.4, 3.4, SKIN)
    return canvas.stamp(4, 9, ".k .k .. .k .k", digits(SKIN)).outline()


def health(lost: int) -> Canvas:
    """A shadow, and a ring that has lost so many twelfths."""
    canvas = Canvas(26, 26).ball(13, 13, 12, 12, [faded(INK, 70)])
    for x, y in canvas.points():
        turn = math.degrees(math.atan2(x - 12.5, 12.5 - y)) % 360
        if 10.4 < math.hypot(x - 12.5, y - 12.5) <= 12:
            canvas.put(x, y, CLOTH[3] if turn < 360 - 30 * lost else faded(INK, 190))
    return canvas


def spark(frame: int) -> Canvas:
    canvas, centre = Canvas(28, 28), (14, 14)
    if frame < 2:
        canvas.glow(*centre, 7 - 3 * frame, 7 - 3 * frame, [FIRE[3], FIRE[4], WHITE])
    for ray in range(7):
        angle, reach = ray * 360 / 7 + 10, 8 + 1.5 * frame + ray % 2
        tail = polar(centre, reach - 4 + frame, angle)
        canvas.line(FIRE[4 - frame], tail, polar(centre, reach, angle))
    return canvas


def flag(frame: int) -> Canvas:
    """The foot of the pole is the middle."""
    canvas = Canvas(36, 52)
    for x in range(15):
        wave = math.sin(x / 2.4 - frame * math.tau / 6)
        top = 5 + round(wave * min(1.6, x / 3))
        for y in range(11):
            if x - 11 < abs(y - 5):
                emblem = abs(x - 5) + abs(y - 5) < 3
                canvas.put(19 + x, top + y, STEEL[4] if emblem else CLOTH[2 + round(wave)])
    canvas.rect(17, 4, 1, 23, WOOD[4]).rect(18, 4, 1, 23, WOOD[2])
    return canvas.ball(18, 3, 2, 2, GOLD[1:]).outline()


def add_to(library: Library) -> None:
    for kind in ("trooper", "scout", "sniper"):
        library.sprite(f"ctf/{kind}", [soldier(kind, frame) for frame in range(5)], tinted=CLOTH)
    library.sprite("ctf/fallen", fallen(), tinted=CLOTH)
    library.sprite("ctf/health", [health(lost) for lost in range(12)], tinted=CLOTH)
    library.sprite("ctf/spark", [spark(frame) for frame in range(4)])
    waving = [flag(frame) for frame in range(6)]
    library.sprite("ctf/flag", waving, tinted=CLOTH, loop={"frames": 6, "ms": 110})
    coin = Canvas(12, 12).ball(6, 6, 5, 5, GOLD[1:]).rect(5, 3, 2, 6, GOLD[0]).outline()
    library.sprite("ctf/coin", coin.rect(5, 3, 1, 5, GOLD[4]))
    chevrons = "44...44... 344..344.. .333..333. ..333..333 ..222..222 .222..222. 211..211.."
    library.sprite("ctf/dash", Canvas(12, 12).stamp(1, 2, chevrons, digits(BLUE)).outline())
