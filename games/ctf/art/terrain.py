"""The tileset. Each row of the sheet is one kind of tile, in 16 forms."""

from __future__ import annotations

import math
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

from canvas import (
    BLUE, GOLD, GREEN, INK, RED, STEEL, WHITE, WOOD,
    Canvas, Colour, Ramp, chance, digits, dither, faded, noise, ramp,
)  # fmt: skip
from library import Library

SIZE = 16
GRASS = ramp("3b7a48 468a4b 529950 6cb058")
DIRT = ramp("7d6244 a08153 b3945f c7aa72")
WATER = ramp("27599c 2f6fb5 3f88c9 8fd0ee")
STONE = ramp("3d3f5e 5a5f7d 7c829c a3a9bd cdd1dc")
PAVING = ramp("68677a 7d7b8a 878593 96939e")
SAND = ramp("6f5a3c a58c5c cdb77f eadba6")
WATER_FRAMES = 3


def grass(form: int) -> Canvas:
    canvas = Canvas(SIZE, SIZE).rect(0, 0, SIZE, SIZE, GRASS[1])
    for tuft in range(1 + form % 4):
        x, y = int(chance(form, tuft, 1) * 13), int(chance(form, tuft, 2) * 13)
        canvas.stamp(x, y, ("2.2 .2. .0.", "3.. 2.2 0.0", "22 ..", "0.0")[tuft], digits(GRASS))
    if form >= 13:
        petal = (WHITE, GOLD[3], RED[3])[form - 13]
        for x, y in ((3, 9), (9, 3)):
            canvas.stamp(x, y, ".p. pyp .p. .0.", digits(GRASS, p=petal, y=GOLD[1]))
    return canvas


def patch(corners: int, colour_at: Callable[[float, int, int], Colour | None]) -> Canvas:
    """Bits 0 to 3 cover the top-left, top-right, bottom-left and bottom-right corners."""

    def depth(x: int, y: int) -> float:
        u, v = (x + 0.5) / SIZE, (y + 0.5) / SIZE
        weights = ((1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v)
        ripple = math.sin(math.tau * (u + v)) + math.sin(math.tau * (2 * u - v))
        return sum(w for bit, w in enumerate(weights) if corners >> bit & 1) - 0.5 + 0.025 * ripple

    return Canvas(SIZE, SIZE).paint(lambda x, y: colour_at(depth(x, y), x, y))


def dirt(corners: int) -> Canvas:
    def colour_at(depth: float, x: int, y: int) -> Colour | None:
        depth += (chance(x, y, 5) - 0.5) * 0.14
        if depth < 0:
            return GRASS[0] if depth > -0.06 else None
        speck = chance(x // 2, y, corners)
        return DIRT[1 if depth < 0.12 or speck < 0.05 else 3 if speck > 0.96 else 2]

    return patch(corners, colour_at)


def water(corners: int, frame: int) -> Canvas:
    def colour_at(depth: float, x: int, y: int) -> Colour | None:
        if depth < 0:
            return DIRT[0] if depth > -0.08 else SAND[1] if depth > -0.2 else None
        if depth < 0.05 + 0.03 * frame:
            return WATER[3]
        crest = y % 8 == 3 and (x + y + frame) % 16 < 3 + frame % 2
        return WATER[2 if crest or depth < 0.24 else 1]

    return patch(corners, colour_at)


def wall(joins: int) -> Canvas:
    """Bits 0 to 3: it goes on to the north, east, south and west."""
    north, east, south, west = (joins >> bit & 1 for bit in range(4))
    foot = SIZE if south else 9

    def colour_at(x: int, y: int) -> Colour:
        if (x == 0 and not west) or (x == 15 and not east) or (y == 0 and not north):
            return INK
        if y >= foot:
            mortar = y in (foot, 12) or (x + (y > 12) * 4) % 8 == 3
            return INK if y == 15 else STONE[0 if mortar else 1]
        if (x == 1 and not west) or (y == 1 and not north) or (y == foot - 1 and not south):
            return STONE[4]
        seam = (x % 8 == 7 and (east or west)) or (y % 8 == 7 and south)
        return STONE[2 if seam or (x == 14 and not east) or chance(x, y, joins) < 0.05 else 3]

    return Canvas(SIZE, SIZE).paint(colour_at)


def slab(colours: Ramp, form: int) -> Canvas:
    canvas = Canvas(SIZE, SIZE).paint(
        lambda x, y: dither(colours[1:3], noise(x / 6, y / 6, 9, form) * 0.7 + 0.3, x, y)
    )
    canvas.line(colours[3], (0, 14), (0, 0), (14, 0)).line(colours[0], (0, 15), (15, 15), (15, 0))
    if form == 3:
        canvas.line(colours[0], (4, 1), (6, 5), (5, 8), (9, 11))
        canvas.stamp(12, 13, ".2 21", digits(GRASS))
    return canvas


def planks() -> Canvas:
    canvas = Canvas(SIZE, SIZE).paint(
        lambda x, y: WOOD[1 if x % 4 == 3 else 2 if chance(x, y // 4) < 0.3 else 3]
    )
    for x in range(1, SIZE, 4):
        canvas.put(x, 2 + x % 8, WOOD[0])
    return canvas


def crate() -> Canvas:
    canvas = Canvas(SIZE, SIZE).rect(1, 1, 14, 10, WOOD[4]).rect(3, 3, 10, 6, WOOD[2])
    canvas.line(WOOD[3], (3, 3), (12, 8), width=2).line(WOOD[3], (12, 3), (3, 8), width=2)
    canvas.rect(1, 11, 14, 4, WOOD[1]).rect(1, 13, 14, 1, WOOD[0])
    return canvas.rect(1, 11, 2, 4, STEEL[1]).rect(13, 11, 2, 4, STEEL[1]).outline()


def sandbags() -> Canvas:
    canvas = Canvas(SIZE, SIZE)
    for x, y in ((4.5, 4), (11.5, 4), (4.5, 12), (11.5, 12), (8, 7.5)):
        canvas.paste(Canvas(SIZE, SIZE).ball(x, y, 4.2, 3.4, SAND[1:]).outline(SAND[0]))
    return canvas


def tree() -> Canvas:
    canvas = Canvas(32, 32)
    for x, y, radius in ((8, 22, 7), (23, 22, 7), (16, 24, 7), (7, 12, 6), (24, 11, 6.5),
                         (15, 8, 7), (15, 15, 8)):  # fmt: skip
        canvas.ball(x, y, radius, radius, GREEN[:4])
    for leaf in range(30):
        x, y = int(4 + chance(leaf, 1) * 22), int(4 + chance(leaf, 2) * 22)
        if (under := canvas.get(x, y)) in GREEN:
            canvas.rect(x, y, 2, 1, GREEN[GREEN.index(under) + 1 if under != GREEN[4] else 4])
    return canvas.outline()


def stand() -> Canvas:
    canvas = Canvas(32, 32).ball(16, 17, 15, 14.5, [STONE[0]]).ball(16, 15.5, 15, 14.5, [STONE[3]])
    canvas.ball(16, 16, 12, 12, [GOLD[2]]).ball(16, 16, 10.5, 10.5, [STONE[2]])
    return canvas.ball(16, 16, 4, 4, STONE[:2])


def quarters(whole: Canvas) -> list[Canvas]:
    return [Canvas(SIZE, SIZE).paste(whole, -x, -y) for y in (0, SIZE) for x in (0, SIZE)]


def shadow(casters: int) -> Canvas:
    """Bits 0 to 2: something tall stands to the north, west and north-west."""

    def colour_at(x: int, y: int) -> Colour | None:
        bit = 2 if x < 4 and y < 4 else 0 if y < 4 else 1 if x < 4 else 3
        return faded(INK, 80) if casters >> bit & 1 else None

    return Canvas(SIZE, SIZE).paint(colour_at)


def team_floor(colours: Ramp) -> Canvas:
    canvas = slab(PAVING, 0).rect(2, 2, 12, 12, colours[1])
    return canvas.rect(3, 3, 11, 11, colours[0]).rect(7, 7, 2, 2, colours[1])


def kinds() -> dict[str, list[Canvas]]:
    forms = range(16)
    return {
        "grass": [grass(form) for form in forms],
        "dirt": [dirt(form) for form in forms],
        **{f"water {n}": [water(form, n) for form in forms] for n in range(WATER_FRAMES)},
        "wall": [wall(form) for form in forms],
        "floor": [*(slab(PAVING, form) for form in range(4)), planks()]
        + [team_floor(RED), team_floor(BLUE), *quarters(stand())],
        "shadow": [shadow(form) for form in range(8)],
        "tall": [crate(), *quarters(tree())],
        "low": [sandbags()],
    }


def add_to(library: Library) -> None:
    empty = Canvas(SIZE, SIZE)
    rows = [row + [empty] * (16 - len(row)) for row in kinds().values()]
    library.sprite("ctf/terrain", [tile for row in rows for tile in row], columns=16)


def write_tileset(path: Path) -> None:
    def add(parent: ElementTree.Element, tag: str, **values: object) -> ElementTree.Element:
        return ElementTree.SubElement(parent, tag, {key: str(it) for key, it in values.items()})

    rows = kinds()
    root = ElementTree.Element("tileset", version="1.8", name="terrain", columns="16")
    root.attrib |= {"tilewidth": "16", "tileheight": "16", "tilecount": str(16 * len(rows))}
    add(root, "image", source="../assets/ctf/terrain.png", width=256, height=SIZE * len(rows))
    for row, (kind, forms) in enumerate(rows.items()):
        for number in range(16 * row, 16 * row + len(forms)):
            if kind == "water 0":
                animation = add(add(root, "tile", id=number), "animation")
                for frame in (0, 1, 2, 1):
                    add(animation, "frame", tileid=number + 16 * frame, duration=280)
            elif kind in ("wall", "tall", "low"):
                properties = add(add(root, "tile", id=number), "properties")
                for name in ("solid",) if kind == "low" else ("opaque", "solid"):
                    add(properties, "property", name=name, type="bool", value="true")

    # With these, Tiled's terrain brush picks the forms.
    brushes = add(root, "wangsets")
    corners, edges = (7, 1, 5, 3), (0, 2, 4, 6)
    for kind, places in (("dirt", corners), ("water 0", corners), ("wall", edges)):
        brush = add(brushes, "wangset", name=kind.split()[0], tile=-1)
        brush.set("type", "edge" if places == edges else "corner")
        add(brush, "wangcolor", name=kind.split()[0], color="#ff8000", tile=-1, probability=1)
        for form in range(1, 16):
            covered = [place for bit, place in enumerate(places) if form >> bit & 1]
            wangid = ",".join(str(int(place in covered)) for place in range(8))
            add(brush, "wangtile", tileid=16 * list(rows).index(kind) + form, wangid=wangid)
    ElementTree.indent(root, " ")
    path.write_bytes(ElementTree.tostring(root, "UTF-8", xml_declaration=True) + b"\n")
