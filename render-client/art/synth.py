"""A tiny synthesizer: gliding tones and filtered hiss, mixed at given times."""

from __future__ import annotations

import math
from collections.abc import Callable

from canvas import chance
from library import SAMPLE_RATE

Samples = list[float]
Wave = Callable[[float], float]  # Of the phase, in radians.


def flute(phase: float) -> float:
    return math.sin(phase) + 0.12 * math.sin(3 * phase)


def reed(phase: float) -> float:
    return math.sin(phase) + math.sin(3 * phase) / 3 + math.sin(5 * phase) / 6


def bell(phase: float) -> float:
    return math.sin(phase) + 0.3 * math.sin(2 * phase) + 0.1 * math.sin(4 * phase)


def hertz(note: float) -> float:
    """Of a MIDI note number."""
    return 440 * 2 ** ((note - 69) / 12)


def envelope(index: int, count: int, attack: float) -> float:
    return min(1, index / (attack * SAMPLE_RATE)) * (1 - index / count) ** 1.6


def tone(
    wave: Wave, note: float, seconds: float, level: float, glide: float = 0, attack: float = 0.004
) -> Samples:
    """Starts on `note` and glides by `glide` semitones."""
    count, phase, samples = int(seconds * SAMPLE_RATE), 0.0, []
    for index in range(count):
        phase += math.tau * hertz(note + glide * index / count) / SAMPLE_RATE
        samples.append(level * envelope(index, count, attack) * wave(phase))
    return samples


def hiss(seconds: float, level: float, brightness: float) -> Samples:
    """`brightness` runs from near 0, a rumble, to 1."""
    count, value, samples = int(seconds * SAMPLE_RATE), 0.0, []
    for index in range(count):
        value += (2 * chance(index, 7, index) - 1 - value) * brightness * (1 - 0.8 * index / count)
        samples.append(level * envelope(index, count, 0.002) * value / math.sqrt(brightness))
    return samples


def mix(*parts: tuple[float, Samples], loop_seconds: float = 0) -> Samples:
    """Each part starts at its time. In a loop, what rings past the end comes in at the start."""
    starts = [(int(time * SAMPLE_RATE), samples) for time, samples in parts]
    count = int(loop_seconds * SAMPLE_RATE) or max(at + len(samples) for at, samples in starts)
    result = [0.0] * count
    for at, samples in starts:
        for index, sample in enumerate(samples, at):
            result[index % count] += sample
    return result


def run(wave: Wave, notes: list[int], step: float, ring: float, level: float = 0.2) -> Samples:
    return mix(*((i * step, tone(wave, note, ring, level)) for i, note in enumerate(notes)))


def song(beat: float, chords: list[tuple[int, int, int]], melody: str, lead: Wave) -> Samples:
    """A chord a bar. The melody has eight words a bar: a note, or a dash that holds the last."""
    parts: list[tuple[float, Samples]] = []
    for bar, chord in enumerate(chords):
        start = bar * 4 * beat
        for at, note in ((0, chord[0]), (1.5, chord[0]), (2, chord[2] - 12), (3, chord[0])):
            parts.append((start + at * beat, tone(flute, note - 12, beat * 1.3, 0.16)))
        for eighth in range(8):
            note = chord[(0, 1, 2, 1)[eighth % 4]]
            parts.append((start + eighth * beat / 2, tone(bell, note, beat, 0.05)))
            parts.append((start + eighth * beat / 2, hiss(0.04, 0.035 * (eighth % 4 == 2), 0.9)))
    words = [*melody.split(), "end"]
    onsets = [index for index, word in enumerate(words) if word != "-"]
    for onset, following in zip(onsets, onsets[1:]):
        voice = tone(lead, int(words[onset]), (following - onset + 1) * beat / 2, 0.13, attack=0.02)
        parts.append((onset * beat / 2, voice))
        parts.append(((onset + 1.5) * beat / 2, [sample * 0.25 for sample in voice]))
    return mix(*parts, loop_seconds=len(chords) * 4 * beat)


def loud(samples: Samples) -> Samples:
    """Amplifies under a soft limit, so that no peak clips."""
    return [math.tanh(2.2 * sample) for sample in samples]
