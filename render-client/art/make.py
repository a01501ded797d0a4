"""Writes all of render-client/assets. Needs Pillow: python3 render-client/art/make.py"""

from __future__ import annotations

from pathlib import Path

import dangers
import font
import hero
import scenery
import shapes
import ship
import sounds
import things
from library import Library


def main() -> None:
    library = Library(Path(__file__).resolve().parent.parent / "assets")
    for part in (font, shapes, hero, dangers, things, scenery, ship, sounds):
        part.add_to(library)
    library.write_manifest()


if __name__ == "__main__":
    main()
