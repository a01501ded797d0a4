"""Collects sheets and sounds, and writes them with their manifest."""

from __future__ import annotations

import json
import struct
import wave
from collections.abc import Sequence
from pathlib import Path

from canvas import CLEAR, Canvas, Ramp

SAMPLE_RATE = 22050


class Library:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sprites: dict[str, dict[str, object]] = {}
        self.sounds: dict[str, dict[str, object]] = {}

    def sprite(
        self,
        name: str,
        frames: Canvas | Sequence[Canvas],
        columns: int = 0,
        tinted: Ramp = (),
        **entry: object,
    ) -> None:
        """Pixels in the `tinted` colours move to a second sheet, which alone takes a tint."""
        frames = [frames] if isinstance(frames, Canvas) else frames
        width, height, columns = frames[0].width, frames[0].height, columns or len(frames)
        sheet = Canvas(width * columns, height * -(-len(frames) // columns))
        for index, frame in enumerate(frames):
            sheet.image.paste(frame.image, (index % columns * width, index // columns * height))
        if tinted:
            mask = Canvas(sheet.width, sheet.height)
            mask.paint(lambda x, y: sheet.get(x, y) if sheet.get(x, y) in tinted else None)
            sheet.paint(lambda x, y: CLEAR if mask.get(x, y)[3] else None)
            mask.image.save(self._path(f"{name}_mask.png"), optimize=True)
            entry["mask"] = f"{name}_mask.png"
        sheet.image.save(self._path(f"{name}.png"), optimize=True)
        self.sprites[name] = {"sheet": f"{name}.png", "size": [width, height], **entry}

    def alias(self, name: str, original: str, **changes: object) -> None:
        self.sprites[name] = self.sprites[original] | changes

    def sound(self, name: str, samples: Sequence[float]) -> None:
        with wave.open(str(self._path(f"{name}.wav")), "wb") as file:
            file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
            levels = (round(32767 * max(-1.0, min(1.0, sample))) for sample in samples)
            file.writeframes(struct.pack(f"<{len(samples)}h", *levels))
        self.sounds[name] = {"file": f"{name}.wav"}

    def write_manifest(self) -> None:
        def section(entries: dict[str, dict[str, object]]) -> str:
            lines = (f'    "{name}": {json.dumps(entries[name])}' for name in sorted(entries))
            return "{\n" + ",\n".join(lines) + "\n  }" if entries else "{}"

        self._path("manifest.json").write_text(
            f'{{\n  "version": 1,\n  "sprites": {section(self.sprites)},\n'
            f'  "sounds": {section(self.sounds)}\n}}\n'
        )

    def _path(self, name: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path
