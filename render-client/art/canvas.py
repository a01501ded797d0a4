"""A small pixel canvas: flat shapes, shapes lit from the top left, and outlines."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

from PIL import Image, ImageDraw

Colour = tuple[int, int, int, int]
Ramp = Sequence[Colour]  # Dark to light.
Point = tuple[float, float]

CLEAR: Colour = (0, 0, 0, 0)
BAYER = ((0, 8, 2, 10), (12, 4, 14, 6), (3, 11, 1, 9), (15, 7, 13, 5))


def rgb(code: str, alpha: int = 255) -> Colour:
    return (int(code[0:2], 16), int(code[2:4], 16), int(code[4:6], 16), alpha)


def ramp(codes: str) -> Ramp:
    return [rgb(code) for code in codes.split()]


def faded(colour: Colour, alpha: float) -> Colour:
    return (colour[0], colour[1], colour[2], round(alpha))


def shade(colours: Ramp, light: float) -> Colour:
    """The colour for a light from 0 to 1."""
    return colours[max(0, min(len(colours) - 1, int(light * len(colours))))]


def dither(colours: Ramp, light: float, x: int, y: int, softness: float = 0.5) -> Colour:
    """Like shade(), with a patterned seam between one colour and the next."""
    return shade(colours, light + (BAYER[y % 4][x % 4] / 15 - 0.5) * softness / len(colours))


def chance(*keys: int) -> float:
    """A number from 0 to 1 that depends only on the keys."""
    state = 0x811C9DC5
    for key in keys:
        state = ((state ^ (key & 0xFFFFFFFF)) * 0x2C1B3C6D) & 0xFFFFFFFF
        state ^= state >> 15
    return ((state * 0x297A2D39) & 0xFFFFFFFF) / 2**32


def noise(x: float, y: float, period: int, seed: int) -> float:
    """Smooth noise from 0 to 1 that repeats when x grows by `period`."""
    column, row = math.floor(x), math.floor(y)
    u, v = (t * t * (3 - 2 * t) for t in (x - column, y - row))
    top, bottom = (
        chance(seed, column % period, j) * (1 - u) + chance(seed, (column + 1) % period, j) * u
        for j in (row, row + 1)
    )
    return top * (1 - v) + bottom * v


def polar(centre: Point, radius: float, degrees: float) -> Point:
    angle = math.radians(degrees)
    return (centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle))


INK = rgb("1d1430")
WHITE = rgb("ffffff")
STEEL = ramp("363a5c 565f86 8492b5 b9c7de eef4fb")
GOLD = ramp("9c4a1e dc8420 f9bd2e ffe566 fffbd0")
RED = ramp("5f1a3c a02442 e23d48 ff7a66 ffc0a0")
GREEN = ramp("1c4a45 27753f 45a543 86d04e cdf07c")
BLUE = ramp("232a75 2b55b8 3a8ff0 72cdff d2f6ff")
VIOLET = ramp("2f1c52 532a85 8444b8 b872e0 e9b8ff")
WOOD = ramp("45262d 6f3d30 9e6039 c98e4f ecc27c")
FIRE = ramp("8a1c32 dc3b2a fb7d24 ffc53d fff7c2")
CLOTH = ramp("77708f a8a2bc dcd9e6 ffffff")  # Grey, so that a tint gives it any colour.


class Canvas:
    def __init__(self, width: int, height: int, wrap: bool = False) -> None:
        """With `wrap`, what leaves by one side comes in by the other."""
        self.width, self.height, self.wrap = width, height, wrap
        self.image = Image.new("RGBA", (width, height), CLEAR)
        self._pixels = self.image.load()

    def points(self) -> Iterator[tuple[int, int]]:
        return ((x, y) for y in range(self.height) for x in range(self.width))

    def get(self, x: int, y: int) -> Colour:
        x = x % self.width if self.wrap else x
        return self._pixels[x, y] if 0 <= x < self.width and 0 <= y < self.height else CLEAR

    def put(self, x: float, y: float, colour: Colour) -> None:
        column, row = math.floor(x), math.floor(y)
        column = column % self.width if self.wrap else column
        if 0 <= column < self.width and 0 <= row < self.height:
            self._pixels[column, row] = colour

    def paint(self, colour_at: Callable[[int, int], Colour | None]) -> Canvas:
        for x, y in self.points():
            if (colour := colour_at(x, y)) is not None:
                self.put(x, y, colour)
        return self

    def rect(self, x: int, y: int, width: int, height: int, colour: Colour) -> Canvas:
        for row in range(y, y + height):
            for column in range(x, x + width):
                self.put(column, row, colour)
        return self

    def line(self, colour: Colour, *points: Point, width: int = 1) -> Canvas:
        ImageDraw.Draw(self.image).line([(int(x), int(y)) for x, y in points], colour, width)
        return self

    def polygon(self, colour: Colour, *points: Point) -> Canvas:
        ImageDraw.Draw(self.image).polygon([(int(x), int(y)) for x, y in points], colour)
        return self

    def ball(self, cx: float, cy: float, rx: float, ry: float, colours: Ramp) -> Canvas:
        for y in range(math.floor(cy - ry), math.ceil(cy + ry)):
            for x in range(math.floor(cx - rx), math.ceil(cx + rx)):
                u, v = (x + 0.5 - cx) / rx, (y + 0.5 - cy) / ry
                if (rest := 1 - u * u - v * v) >= 0:
                    self.put(x, y, shade(colours, 0.3 - 0.28 * u - 0.4 * v + 0.34 * rest**0.5))
        return self

    def glow(self, cx: float, cy: float, rx: float, ry: float, colours: Ramp) -> Canvas:
        """An ellipse that is brightest in the middle."""
        for index, colour in enumerate(colours):
            share = 1 - index / (len(colours) + 0.6)
            self.ball(cx, cy, rx * share, ry * share, [colour])
        return self

    def stamp(self, x: int, y: int, rows: str, legend: Mapping[str, Colour]) -> Canvas:
        """Draws rows of letters, parted by white space. A dot draws nothing."""
        for row, letters in enumerate(rows.split()):
            for column, letter in enumerate(letters):
                if letter != ".":
                    self.put(x + column, y + row, legend[letter])
        return self

    def paste(self, other: Canvas, x: int = 0, y: int = 0) -> Canvas:
        for column, row in other.points():
            if (colour := other.get(column, row))[3]:
                self.put(x + column, y + row, colour)
        return self

    def outline(self, colour: Colour = INK, corners: bool = False) -> Canvas:
        around = [(1, 0), (-1, 0), (0, 1), (0, -1)]
        around += [(1, 1), (-1, 1), (1, -1), (-1, -1)] if corners else []
        edge = [
            (x, y)
            for x, y in self.points()
            if not self.get(x, y)[3] and any(self.get(x + i, y + j)[3] for i, j in around)
        ]
        for x, y in edge:
            self.put(x, y, colour)
        return self

    def mirrored(self) -> Canvas:
        return Canvas(self.width, self.height).paint(lambda x, y: self.get(self.width - 1 - x, y))


def digits(colours: Ramp, **others: Colour) -> dict[str, Colour]:
    """A legend for stamp(): 0 is the ramp's darkest colour, k is ink and w is white."""
    return {str(i): colour for i, colour in enumerate(colours)} | {"k": INK, "w": WHITE} | others


def star(size: int, colours: Ramp, width: float = 1.0) -> Canvas:
    """A faceted five-pointed star, `width` times as wide as it is high."""
    canvas = Canvas(size, size)
    centre = (size / 2, size / 2 + size / 24)

    def facet(x: int, y: int) -> Colour | None:
        dx, dy = (x + 0.5 - centre[0]) / width, y + 0.5 - centre[1]
        turn = (math.degrees(math.atan2(dx, -dy)) + 36) % 72 - 36
        along, across = polar((0, 0), math.hypot(dx, dy) / (size / 2), abs(turn))
        if along + 1.75 * across > 1.06 or along > 0.9:
            return None
        return shade(colours[1:], 0.5 - (dx * 0.6 + dy) / size + (0.1 if turn < 0 else -0.06))

    return canvas.paint(facet).outline()
