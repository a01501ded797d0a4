"""Writes all of games/platformer/assets. Needs Pillow.

PYTHONPATH=render-client/art python3 games/platformer/art/make.py
"""

from __future__ import annotations

from pathlib import Path

import dangers
import hero
import scenery
import sounds
import things
from library import Library


def main() -> None:
    library = Library(Path(__file__).resolve().parent.parent / "assets")
    for part in (hero, dangers, things, scenery, sounds):
        part.add_to(library)
    library.write_manifest()


if __name__ == "__main__":
    main()
