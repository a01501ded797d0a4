"""Writes the art that no game owns. Needs Pillow: python3 render-client/art/make.py"""

from __future__ import annotations

from pathlib import Path

import font
import shapes
from library import Library


def main() -> None:
    library = Library(Path(__file__).resolve().parent.parent / "assets")
    for part in (font, shapes):
        part.add_to(library)
    library.write_manifest()


if __name__ == "__main__":
    main()
