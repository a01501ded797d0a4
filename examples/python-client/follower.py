"""Joins a room, walks towards the nearest player, and prints where everybody is."""

from __future__ import annotations

import argparse
import itertools
import sys
import time
from collections.abc import Callable, Iterator
from ctypes import CDLL, POINTER, Structure, byref, sizeof
from ctypes import c_char_p, c_float, c_int32, c_uint32, c_void_p
from typing import Any

CLOSED = 3
EVENT_SESSION = 0


def fields(kind: Any, names: str) -> list[tuple[str, Any]]:
    return [(name, kind) for name in names.split()]


# These follow tickline/client.h. A struct that the library returns may be cut short.
class Options(Structure):
    _fields_ = fields(c_uint32, "size spectate") + fields(
        c_char_p, "server room name level password token key"
    )


class Entity(Structure):
    _fields_ = (
        [("id", c_int32), ("generation", c_uint32), ("parent", c_int32), ("owner", c_int32)]
        + fields(c_uint32, "sprite frame layer flags tint")
        + fields(c_float, "x y rotation scale")
    )


class Player(Structure):
    _fields_ = [("name", c_char_p), ("entity", POINTER(Entity)), ("slot", c_int32)]


class Event(Structure):
    _fields_ = [("name", c_char_p), ("kind", c_int32), ("slot", c_int32)]


def load(path: str) -> CDLL:
    library = CDLL(path)
    for name, result, arguments in [
        ("connect", c_void_p, [POINTER(Options)]),
        ("close", None, [c_void_p]),
        ("poll", c_int32, [c_void_p]),
        ("reason", c_char_p, [c_void_p]),
        ("hold", None, [c_void_p, c_uint32, POINTER(c_int32), c_uint32]),
        ("get_button", c_char_p, [c_void_p, c_uint32]),
        ("get_player", POINTER(Player), [c_void_p, c_uint32]),
        ("get_event", POINTER(Event), [c_void_p, c_uint32]),
    ]:
        function = getattr(library, f"tickline_{name}")
        function.restype, function.argtypes = result, arguments
    return library


def each(get: Callable[[int, int], Any], client: int) -> Iterator[Any]:
    return itertools.takewhile(bool, (get(client, index) for index in itertools.count()))


def direction(own: Player, players: list[Player]) -> bytes:
    gaps = [other.entity[0].x - own.entity[0].x for other in players if other.slot != own.slot]
    return b"left" if min(gaps, key=abs, default=1) < 0 else b"right"


def follow(library: CDLL, client: int, frames_to_play: int) -> None:
    own_slot, frames = -1, 0
    buttons: dict[bytes, int] = {}
    while frames <= frames_to_play:
        time.sleep(1 / 60)
        if library.tickline_poll(client) == CLOSED:
            sys.exit(library.tickline_reason(client).decode())
        for event in each(library.tickline_get_event, client):
            if event[0].kind == EVENT_SESSION:
                own_slot = event[0].slot
                names = each(library.tickline_get_button, client)
                buttons = {name: 1 << index for index, name in enumerate(names)}

        players = [row[0] for row in each(library.tickline_get_player, client) if row[0].entity]
        own = next((player for player in players if player.slot == own_slot), None)
        if own is None:
            continue
        library.tickline_hold(client, buttons.get(direction(own, players), 0), None, 0)
        if frames % 60 == 0:
            for player in players:
                body = player.entity[0]
                print(f"{frames // 60} s: {player.name.decode()} at {body.x:.1f}, {body.y:.1f}")
        frames += 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server", nargs="?", default="localhost:7777", metavar="HOST:PORT")
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument("--library", default="libtickline.so.1", metavar="FILE")
    flags = parser.parse_args()

    try:
        library = load(flags.library)
    except OSError as error:
        sys.exit(f"{error}; name the library with --library")
    options = Options(size=sizeof(Options), server=flags.server.encode(), name=b"Follower")
    client = library.tickline_connect(byref(options))
    try:
        follow(library, client, flags.seconds * 60)
    finally:
        library.tickline_close(client)


if __name__ == "__main__":
    main()
