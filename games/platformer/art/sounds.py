"""The platformer's cues and music."""

from __future__ import annotations

from library import Library
from synth import Samples, bell, flute, hiss, loud, mix, reed, run, song, tone


def cues() -> dict[str, Samples]:
    return {
        "platformer/jump": tone(reed, 62, 0.14, 0.16, glide=14),
        "platformer/pad": mix(
            (0, tone(flute, 48, 0.3, 0.3, 28)), (0.05, tone(reed, 55, 0.25, 0.1, 24))
        ),
        "platformer/hit": mix((0, tone(reed, 64, 0.22, 0.25, -20)), (0, hiss(0.1, 0.3, 0.5))),
        "platformer/splash": mix((0, hiss(0.45, 0.3, 0.35)), (0, tone(flute, 70, 0.12, 0.2, -22))),
        "platformer/life_lost": run(reed, [71, 68, 64, 59], 0.09, 0.2),
        "platformer/game_over": run(reed, [67, 63, 62, 58, 55, 43], 0.18, 0.45),
        "platformer/coin": run(bell, [84, 91], 0.05, 0.22, 0.15),
        "platformer/star": run(bell, [77, 81, 84, 91], 0.05, 0.3, 0.15),
        "platformer/extra_life": run(bell, [74, 79, 83, 81, 86, 91], 0.08, 0.3, 0.16),
        "platformer/checkpoint": run(flute, [69, 76, 81], 0.09, 0.35),
        "platformer/crumble": mix(*((i * 0.05, hiss(0.09, 0.25, 0.12)) for i in range(3))),
        "platformer/charged": tone(bell, 76, 0.3, 0.14, 12, attack=0.08),
        "platformer/exit": run(bell, [65, 69, 72, 77, 72, 77, 81, 84, 89], 0.09, 0.55, 0.14),
    }


def music() -> dict[str, Samples]:
    f, c, d_minor, b_flat = (53, 57, 60), (52, 55, 60), (50, 53, 57), (50, 53, 58)
    a_minor, e = (52, 57, 60), (52, 56, 59)
    return {
        "platformer/meadow/music": song(
            0.54,
            [f, c, d_minor, b_flat, f, c, b_flat, c],
            """72 - 69 72 77 - 76 77  79 - - 76 72 - - -  74 - 77 74 69 - 72 74  70 - - 74 77 - - -
               81 - 79 77 72 - 77 -  76 - 79 - 84 - 79 -  82 81 77 - 74 - 77 -
               79 - - - 76 - 67 -""",
            flute,
        ),
        "platformer/volcano/music": song(
            0.58,
            [a_minor, f, d_minor, e, a_minor, f, e, e],
            """69 - - 72 71 - 69 -  65 - - 69 72 - - -  74 - - 72 69 - 65 -  68 - - - 64 - - -
               76 - - 72 69 - 72 -  77 - - 76 72 - 69 -  71 - 72 - 71 - 68 -  64 - - - - - 68 -""",
            bell,
        ),
    }


def add_to(library: Library) -> None:
    for name, samples in (cues() | music()).items():
        library.sound(name, loud(samples))
