#!/usr/bin/env python3
"""The least that a matchmaker does: make a room, admit players, and follow the results.

With players, it prints the room's address, the server's key fingerprint and a join token for each
player, as JSON. With --follow, it prints each round's result once, as a line of JSON.

--server names a server's HTTP API, or those of a cluster's members. Without it, the server is
allocated from Agones, through `kubectl proxy`. The servers' two secrets are read from
TICKLINE_ADMIN_TOKEN and TICKLINE_TOKEN_SECRET. Needs PyJWT.
"""

import argparse
import http.client
import itertools
import json
import os
import secrets
import sys
import time
import urllib.error
import urllib.request
from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jwt

ALLOCATION = Path(__file__).resolve().parents[2] / "docker" / "agones" / "allocation.json"
ATTEMPTS = 5
TOKEN_SECONDS = 60  # A room waits this long for its first player.
POLL_SECONDS = 0.25
REMEMBERED_RESULTS = 100_000  # Many times what a feed keeps.


class Unavailable(Exception):
    """An attempt has failed, and another may work."""


def call(url: str, body: Any = None, bearer: str = "", timeout: float = 10) -> Any:
    """POSTs the body as JSON, or without one GETs."""
    request = urllib.request.Request(url, None if body is None else json.dumps(body).encode())
    request.add_header("Content-Type", "application/json")
    if bearer:
        request.add_header("Authorization", f"Bearer {bearer}")
    try:
        with urllib.request.urlopen(request, timeout=timeout) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        answer = f"{url} answers {error.code}: {error.read().decode(errors='replace')}"
        raise (Unavailable if error.code >= 500 else ValueError)(answer) from error
    except (OSError, http.client.HTTPException) as error:
        raise Unavailable(f"{url}: {error}") from error


@dataclass
class Agones:
    kubernetes: str
    namespace: str
    admin_port: int

    def allocate(self) -> str:
        """Takes a place for one room, and returns the URL of that server's HTTP API."""
        group = f"{self.kubernetes}/apis/allocation.agones.dev/v1"
        url = f"{group}/namespaces/{self.namespace}/gameserverallocations"
        status = call(url, json.loads(ALLOCATION.read_text()))["status"]
        if status["state"] != "Allocated":
            raise Unavailable(f"no server is free ({status['state']})")
        for entry in status.get("addresses") or []:
            if entry["type"] == "PodIP":
                host = f"[{entry['address']}]" if ":" in entry["address"] else entry["address"]
                return f"http://{host}:{self.admin_port}"
        raise Unavailable("the allocation names no Pod address")


@dataclass
class Matchmaker:
    next_server: Callable[[], str]
    admin_token: str
    token_secret: str

    def token(self, room: str, player: str) -> str:
        claims = {"room": room, "sub": player, "exp": int(time.time()) + TOKEN_SECONDS}
        return jwt.encode(claims, self.token_secret, algorithm="HS256")

    def try_match(self, players: list[str], level: str) -> dict[str, Any]:
        api = self.next_server()
        room = secrets.token_hex(8)
        order = {"name": room, "level": level, "max_players": len(players), "listed": False}
        made = call(f"{api}/v1/rooms", order, self.admin_token)
        if "member" in made:  # A cluster says where it has put the room.
            address, fingerprint = made["address"], made["member"]
        else:
            server = call(f"{api}/v1/server", bearer=self.admin_token)
            address, fingerprint = server["address"], server["fingerprint"]
        return {
            "room": room,
            "address": address,
            "fingerprint": fingerprint,
            "tokens": {player: self.token(room, player) for player in players},
        }

    def match(self, players: list[str], level: str) -> dict[str, Any]:
        # A server may be down or full, or start to drain. On Agones, it gives an unused place back
        # by itself.
        for attempt in range(ATTEMPTS - 1):
            try:
                return self.try_match(players, level)
            except Unavailable as error:
                print(f"{error}; trying again", file=sys.stderr)
                time.sleep(0.1 * 2**attempt)
        return self.try_match(players, level)


@dataclass
class FeedReader:
    """Reads the feed at one URL. Each member has every event, but under numbers of its own."""

    url: str
    admin_token: str
    member: str = ""
    cursor: int = 0

    def new_events(self) -> Iterator[Any]:
        while True:
            page = call(f"{self.url}/v1/events?after={self.cursor}", None, self.admin_token, 2)
            member = page.get("member", "")
            if member != self.member and self.cursor != 0:
                self.cursor = 0  # Another member answers here now.
                continue
            if page["missed"] and self.cursor != 0:
                print(f"{self.url} has dropped events that were not read", file=sys.stderr)
            self.member, self.cursor = member, page["next"]
            if not page["events"]:
                return
            yield from page["events"]


def results(servers: list[str], admin_token: str) -> Iterator[Any]:
    """Each result once, for as long as any of the servers answers."""
    readers = [FeedReader(url, admin_token) for url in servers]
    seen: OrderedDict[str, None] = OrderedDict()  # A real backend stores the id with the result.
    silent: set[str] = set()
    for reader in itertools.cycle(readers):
        try:
            for event in reader.new_events():
                if event["type"] == "round_over" and event["id"] not in seen:
                    seen[event["id"]] = None
                    if len(seen) > REMEMBERED_RESULTS:
                        seen.popitem(last=False)
                    yield event
            silent.discard(reader.url)
        except Unavailable as error:
            if reader.url not in silent:
                print(f"{error}; trying again", file=sys.stderr)
            silent.add(reader.url)
        time.sleep(POLL_SECONDS)


def secret(name: str) -> str:
    return os.environ.get(name) or sys.exit(f"{name} is not set")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("players", nargs="*")
    parser.add_argument("--follow", action="store_true")
    parser.add_argument("--server", action="append", default=[], metavar="URL")
    parser.add_argument("--level", default="")
    parser.add_argument("--kubernetes", default="http://127.0.0.1:8001", metavar="URL")
    parser.add_argument("--namespace", default="default")
    parser.add_argument("--admin-port", type=int, default=7778)
    flags = parser.parse_args()
    if flags.follow == bool(flags.players):
        parser.error("give either players or --follow")
    if flags.follow and not flags.server:
        parser.error("--follow needs --server")
    servers = [url.rstrip("/") for url in flags.server]
    admin_token = secret("TICKLINE_ADMIN_TOKEN")
    try:
        if flags.follow:
            for result in results(servers, admin_token):
                print(json.dumps(result), flush=True)
        else:
            agones = Agones(flags.kubernetes, flags.namespace, flags.admin_port)
            next_server = itertools.cycle(servers).__next__ if servers else agones.allocate
            matchmaker = Matchmaker(next_server, admin_token, secret("TICKLINE_TOKEN_SECRET"))
            print(json.dumps(matchmaker.match(flags.players, flags.level), indent=2))
    except (Unavailable, ValueError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        pass


if __name__ == "__main__":
    main()
