"""Writes all of games/ctf/assets, and the tileset that the levels use. Needs Pillow.

PYTHONPATH=render-client/art python3 games/ctf/art/make.py
"""

from __future__ import annotations

from pathlib import Path

import figures
import sounds
import terrain
from library import Library


def main() -> None:
    game = Path(__file__).resolve().parent.parent
    library = Library(game / "assets")
    figures.add_to(library)
    sounds.add_to(library)
    terrain.add_to(library)
    library.write_manifest()
    terrain.write_tileset(game / "levels" / "outpost.tsx")


if __name__ == "__main__":
    main()
