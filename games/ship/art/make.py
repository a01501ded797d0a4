"""Writes all of games/ship/assets. Needs Pillow.

PYTHONPATH=render-client/art python3 games/ship/art/make.py
"""

from __future__ import annotations

from pathlib import Path

import ship
import sounds
from library import Library


def main() -> None:
    library = Library(Path(__file__).resolve().parent.parent / "assets")
    for part in (ship, sounds):
        part.add_to(library)
    library.write_manifest()


if __name__ == "__main__":
    main()
