"""Shots, bugle calls and a march."""

from __future__ import annotations

from library import Library
from synth import Samples, bell, flute, hiss, loud, mix, reed, run, song, tone


def shot(seconds: float, note: int, level: float, brightness: float) -> Samples:
    return mix(
        (0, hiss(seconds / 3, level, brightness)),
        (0, tone(flute, note, seconds / 2, level, -24)),
        (0.02, hiss(seconds, level / 2, brightness / 5)),
    )


def cues() -> dict[str, Samples]:
    return {
        "rifle": shot(0.2, 60, 0.13, 0.6),
        "carbine": shot(0.11, 70, 0.09, 0.85),
        "long_rifle": shot(0.6, 52, 0.24, 0.45),
        "hit": mix((0, hiss(0.04, 0.12, 0.9)), (0, tone(bell, 86, 0.07, 0.12, -5))),
        "fall": mix((0, tone(reed, 62, 0.35, 0.2, -19)), (0.16, hiss(0.25, 0.25, 0.08))),
        "dash": mix((0, hiss(0.2, 0.1, 0.25)), (0, tone(flute, 55, 0.16, 0.07, 14, 0.05))),
        "buy": run(bell, [83, 88, 95], 0.05, 0.2, 0.12),
        "taken": run(reed, [69, 74, 69, 74], 0.1, 0.16, 0.17),
        "returned": run(bell, [74, 69, 78], 0.1, 0.35, 0.17),
        "capture": mix(
            (0, run(reed, [62, 66, 69, 74, 69], 0.11, 0.2, 0.16)),
            *((0.6, tone(reed, note, 0.9, 0.09)) for note in (66, 69, 74)),
        ),
    }


def march() -> Samples:
    beat = 0.5
    d_minor, c, b_flat, a = (50, 53, 57), (48, 52, 55), (50, 53, 58), (49, 52, 57)
    tune = song(
        beat,
        [d_minor, d_minor, c, d_minor, b_flat, c, d_minor, a],
        """62 - - 62 69 - - -  67 65 67 - 69 - 62 -  64 - - 64 67 - 72 -  69 - - - - - 65 67
           70 - - 70 74 - 70 -  72 - 67 - 64 - 67 -  69 - 65 - 74 - 72 70  69 - - - 64 - 61 -""",
        flute,
    )
    snare = hiss(0.09, 0.05, 0.7)
    rolls = [(bar * 4 + at) * beat for bar in range(8) for at in (1, 2.5, 2.75, 3, 3.5)]
    return mix((0, tune), *((time, snare) for time in rolls), loop_seconds=32 * beat)


def add_to(library: Library) -> None:
    for name, samples in (cues() | {"music": march()}).items():
        library.sound(f"ctf/{name}", loud(samples))
