"""Plain grey shapes for any game to tint, and the picture that stands in for an unknown name."""

from __future__ import annotations

from canvas import CLEAR, CLOTH, INK, VIOLET, Canvas, digits, ramp, star
from library import Library


def bevelled(size: int) -> Canvas:
    canvas = Canvas(size, size).rect(1, 1, size - 2, size - 2, CLOTH[1])
    canvas.rect(1, 1, size - 3, size - 3, CLOTH[3]).rect(2, 2, size - 4, size - 4, CLOTH[2])
    return canvas.outline()


def add_to(library: Library) -> None:
    library.sprite("shape/disc", Canvas(32, 32).ball(16, 16, 15, 15, CLOTH).outline())
    library.sprite("shape/box", bevelled(32), border=[3, 3, 3, 3])
    ring = Canvas(32, 32).ball(16, 16, 15, 15, CLOTH[1:]).ball(16, 16, 12, 12, [CLEAR])
    library.sprite("shape/ring", ring.outline())
    arrow = Canvas(16, 16).polygon(CLOTH[3], (2, 1), (14, 7), (5, 7))
    library.sprite("shape/arrow", arrow.polygon(CLOTH[2], (2, 14), (14, 8), (5, 8)).outline())
    library.sprite("shape/line", Canvas(16, 2).rect(0, 0, 16, 2, ramp("ffffff")[0]))
    library.sprite("shape/star", star(16, CLOTH))
    slate = ramp("2b2f4c 353a5b 3b4165 484f77")  # Props take no tint.
    tile = Canvas(32, 32).paint(lambda x, y: slate[1 + (x // 16 + y // 16) % 2])
    tile.paint(lambda x, y: slate[3] if x % 16 == 0 or y % 16 == 0 else None)
    tile.paint(lambda x, y: slate[0] if x % 16 == 15 or y % 16 == 15 else None)
    library.sprite("shape/tile", tile)
    unknown = Canvas(16, 16).rect(1, 1, 14, 14, VIOLET[2]).outline(INK)
    unknown.stamp(5, 3, ".wwww. ww..ww ....ww ...ww. ..ww.. ..ww.. ...... ..ww..", digits(VIOLET))
    library.sprite("ui/unknown", unknown)
