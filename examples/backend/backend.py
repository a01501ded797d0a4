#!/usr/bin/env python3
"""The least that a matchmaker does: allocate a server, make a room there, and admit players.

Prints the room's address, the server's key fingerprint and a join token for each player, as JSON.
It runs inside the cluster beside `kubectl proxy`, and reads the Fleet's two secrets from
TICKLINE_ADMIN_TOKEN and TICKLINE_TOKEN_SECRET. Needs PyJWT.
"""

import argparse
import json
import os
import secrets
import sys
import time
import urllib.error
import urllib.request
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jwt

ALLOCATION = Path(__file__).resolve().parents[2] / "docker" / "agones" / "allocation.json"
ATTEMPTS = 5
TOKEN_SECONDS = 60  # A room waits this long for its first player.


class NoRoom(Exception):
    """An attempt has failed, and another may work."""


def call(url: str, body: Any = None, bearer: str = "") -> Any:
    """POSTs the body as JSON, or without one GETs."""
    request = urllib.request.Request(url, None if body is None else json.dumps(body).encode())
    request.add_header("Content-Type", "application/json")
    if bearer:
        request.add_header("Authorization", f"Bearer {bearer}")
    try:
        with urllib.request.urlopen(request, timeout=10) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        answer = f"{url} answers {error.code}: {error.read().decode(errors='replace')}"
        raise (NoRoom if error.code >= 500 else ValueError)(answer) from error
    except OSError as error:
        raise NoRoom(f"{url}: {error}") from error


@dataclass
class Backend:
    kubernetes: str
    namespace: str
    admin_port: int
    admin_token: str
    token_secret: str

    def allocate(self) -> str:
        """Takes a place for one room, and returns the URL of that server's HTTP API."""
        group = f"{self.kubernetes}/apis/allocation.agones.dev/v1"
        url = f"{group}/namespaces/{self.namespace}/gameserverallocations"
        status = call(url, json.loads(ALLOCATION.read_text()))["status"]
        if status["state"] != "Allocated":
            raise NoRoom(f"no server is free ({status['state']})")
        for entry in status.get("addresses") or []:
            if entry["type"] == "PodIP":
                host = f"[{entry['address']}]" if ":" in entry["address"] else entry["address"]
                return f"http://{host}:{self.admin_port}"
        raise NoRoom("the allocation names no Pod address")

    def token(self, room: str, player: str) -> str:
        claims = {"room": room, "sub": player, "exp": int(time.time()) + TOKEN_SECONDS}
        return jwt.encode(claims, self.token_secret, algorithm="HS256")

    def try_match(self, players: list[str], level: str) -> dict[str, Any]:
        api = self.allocate()
        room = secrets.token_hex(8)
        order = {"name": room, "level": level, "max_players": len(players), "listed": False}
        call(f"{api}/v1/rooms", order, self.admin_token)
        server = call(f"{api}/v1/server", bearer=self.admin_token)
        return {
            "room": room,
            "address": server["address"],
            "fingerprint": server["fingerprint"],
            "tokens": {player: self.token(room, player) for player in players},
        }

    def match(self, players: list[str], level: str) -> dict[str, Any]:
        # A server may be full, or start to drain, just after its allocation. It gives the unused
        # place back by itself.
        for attempt in range(ATTEMPTS - 1):
            try:
                return self.try_match(players, level)
            except NoRoom as error:
                print(f"{error}; trying again", file=sys.stderr)
                time.sleep(0.1 * 2**attempt)
        return self.try_match(players, level)


def secret(name: str) -> str:
    return os.environ.get(name) or sys.exit(f"{name} is not set")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs="+")
    parser.add_argument("--level", default="")
    parser.add_argument("--kubernetes", default="http://127.0.0.1:8001", metavar="URL")
    parser.add_argument("--namespace", default="default")
    parser.add_argument("--admin-port", type=int, default=7778)
    flags = parser.parse_args()
    backend = Backend(
        flags.kubernetes,
        flags.namespace,
        flags.admin_port,
        secret("TICKLINE_ADMIN_TOKEN"),
        secret("TICKLINE_TOKEN_SECRET"),
    )
    try:
        print(json.dumps(backend.match(flags.players, flags.level), indent=2))
    except (NoRoom, ValueError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
