"""The ship game's cues and music."""

from __future__ import annotations

from library import Library
from synth import Samples, bell, flute, hiss, loud, mix, reed, run, song, tone


def cues() -> dict[str, Samples]:
    return {
        "ship/shot": tone(reed, 88, 0.12, 0.12, -26),
        "ship/charged_shot": mix((0, tone(reed, 76, 0.4, 0.22, -34)), (0, hiss(0.25, 0.2, 0.4))),
        "ship/charge_ready": run(bell, [81, 88], 0.06, 0.25, 0.13),
        "ship/enemy_shot": tone(flute, 66, 0.14, 0.14, -12),
        "ship/hit": mix((0, hiss(0.06, 0.2, 0.7)), (0, tone(reed, 57, 0.06, 0.12, -7))),
        "ship/hurt": mix((0, tone(reed, 52, 0.28, 0.28, -14)), (0, hiss(0.18, 0.3, 0.3))),
        "ship/explosion": mix((0, hiss(0.5, 0.45, 0.1)), (0, tone(flute, 45, 0.3, 0.25, -16))),
        "ship/blast": mix((0, hiss(0.9, 0.5, 0.05)), (0, tone(flute, 40, 0.6, 0.35, -16))),
    }


def music() -> dict[str, Samples]:
    f, c, d_minor = (53, 57, 60), (52, 55, 60), (50, 53, 57)
    a_minor, e, g = (52, 57, 60), (52, 56, 59), (50, 55, 59)
    return {
        "ship/music": song(
            0.46,
            [a_minor, a_minor, f, g, a_minor, c, d_minor, e],
            """76 - - - 69 - 71 72  76 - 79 - 76 - - -  77 - - - 72 - 69 72  74 - - 71 67 - - -
               81 - - - 76 - 72 76  79 - - 76 72 - - -  74 - 77 - 81 - 77 -  80 - - - 76 - 71 -""",
            bell,
        ),
    }


def add_to(library: Library) -> None:
    for name, samples in (cues() | music()).items():
        library.sound(name, loud(samples))
