#!/usr/bin/env python3
"""Measures recordings, recovery and moves with real processes, on loopback."""

import argparse
import contextlib
import json
import random
import re
import signal
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

BIN = Path(__file__).resolve().parents[2] / "build" / "bin"
TICKLINE = str(BIN / "tickline")
SECRET = "only for this measurement"
TICK_MS = 1000 / 60


class Server:
    def __init__(self, data: Path, address: str = "127.0.0.1:0") -> None:
        self.data = data
        self.log = data.with_suffix(".log")
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [TICKLINE, "serve", "--data", data, "--listen", address, "--http", "127.0.0.1:0"]
                + ["--admin-token", "measurement-token", "--move-secret", SECRET]
                + ["--move-listen", "127.0.0.1:0"],
                stdout=log,
                stderr=log,
            )
        self.address = self.announced("Listening on UDP")
        self.url = self.announced("Operator HTTP")
        self.move_address = self.announced("Moves on TCP")

    def announced(self, label: str) -> str:
        while not (found := re.search(label + r": +(\S+).*\n", self.log.read_text())):
            if self.process.poll() is not None:
                raise SystemExit(self.log.read_text())
            time.sleep(0.005)
        return found[1]

    def call(self, path: str, body: object = None) -> Any:
        headers = {"Authorization": "Bearer measurement-token", "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body).encode()
        request = urllib.request.Request(self.url + path, data, headers)
        with urllib.request.urlopen(request) as reply:
            return json.load(reply)

    def count(self, metric: str) -> float:
        with urllib.request.urlopen(self.url + "/metrics") as reply:
            return float(re.findall(rf"\ntickline_{metric}_total (\S+)", reply.read().decode())[0])

    def await_count(self, metric: str, count: int) -> None:
        deadline = time.monotonic() + 30
        while self.count(metric) < count:
            if time.monotonic() > deadline:
                raise SystemExit(f"fewer than {count} {metric}")
            time.sleep(0.02)

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait()


@contextlib.contextmanager
def bots(server: Server, clients: int, room_size: int = 16) -> Iterator[dict[str, Any]]:
    """The reference load. Its report is filled in when the block ends."""
    report: dict[str, Any] = {}
    with subprocess.Popen(
        [TICKLINE, "load", server.address, f"--clients={clients}", f"--room-size={room_size}"]
        + ["--duration=0", "--json=-"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as load:
        try:
            server.await_count("joins", clients)
            time.sleep(1)
            yield report
        finally:
            load.send_signal(signal.SIGINT)
        report.update(json.loads(load.communicate()[0]))
    if report["disconnects"] or report["mismatches"]:
        raise SystemExit(f"{report['disconnects']} lost, {report['mismatches']} mismatches")


def replay(*arguments: object) -> str:
    return subprocess.check_output([TICKLINE, "replay", *map(str, arguments)], text=True)


def show(label: str, values: list[float]) -> None:
    print(
        f"{label}: median {statistics.median(values):.2f}, least {min(values):.2f}, "
        f"most {max(values):.2f}, of {len(values)}",
        flush=True,
    )


def size(folder: Path) -> None:
    with Server(folder / "data") as server, bots(server, 64):
        time.sleep(60)
    rates = []
    for file in server.data.glob("recordings/*/*.tlr"):
        ticks = int(re.findall(r"ticks 0 to (\d+)", replay("verify", file))[0])
        rates.append(file.stat().st_size / 1e6 / 16 / (ticks / 60 / 3600))
    show("MB an hour for each player", rates)


def reading(folder: Path) -> None:
    hour, minute, clip = (folder / f"{name}.tlr" for name in ("hour", "minute", "clip"))
    subprocess.run([BIN / "tickline-soak", "--record", hour], check=True)
    replay("cut", hour, "--to", "1:00", "--output", minute)
    print(f"an hour of 16 players: {hour.stat().st_size / 1e6:.2f} MB")
    speeds = [float(re.findall(r"(\d+) times", replay("verify", hour))[0]) for _ in range(5)]
    show("verify, times real time", speeds)
    times: dict[Path, list[float]] = {minute: [], hour: []}
    for _ in range(50):
        second = random.randrange(59)
        for file, start in ((minute, second), (hour, second + 60 * random.randrange(59))):
            began = time.monotonic()
            replay("cut", file, "--from", f"{start}s", "--to", f"{start + 1}s", "--output", clip)
            times[file].append((time.monotonic() - began) * 1000)
            clip.unlink()
    for file, taken in times.items():
        show(f"ms to cut a second out of one {file.stem}", taken)


def recovery(folder: Path) -> None:
    lost, back = [], []
    with contextlib.ExitStack() as servers:
        server = servers.enter_context(Server(folder / "data"))
        with bots(server, 500):
            for downtime in (0, 0, 0, 0, 0.3, 0.3, 1, 1, 3, 10):
                time.sleep(1 + random.random())
                asked = time.monotonic()
                rooms = server.call("/v1/rooms")["rooms"]
                server.process.kill()
                unseen_ms = (time.monotonic() - asked) * 1000 + TICK_MS
                server.process.wait()
                time.sleep(downtime)
                began = time.monotonic()
                server = servers.enter_context(Server(server.data, server.address))
                server.await_count("resumes", 500)
                back.append(time.monotonic() - began)
                time.sleep(0.5)  # For the log.
                log = server.log.read_text()
                found = dict(re.findall(r'"(.*)": goes on from tick (\d+)', log))
                ticks = max(room["tick"] - int(found[room["name"]]) for room in rooms)
                lost.append(ticks * TICK_MS + unseen_ms)
    show("ms of play lost in the worst room, at most", lost)
    show("s from the start until all 500 are back", back)


def moves(folder: Path) -> None:
    for clients, room_size, runs in ((16, 16, 15), (496, 16, 5), (256, 256, 3)):
        gaps, seconds = [], []
        for run in range(runs):
            with Server(folder / f"{clients}-{run}") as old, Server(folder / "b") as new:
                with bots(old, clients, room_size) as report:
                    began = time.monotonic()
                    if failed := old.call("/v1/drain", {"to": new.move_address})["failed"]:
                        raise SystemExit(failed)
                    seconds.append(time.monotonic() - began)
                    new.await_count("resumes", clients)
                    time.sleep(0.5)
                gaps.append(report["max_gap_ms"])
        show(f"{clients} in rooms of {room_size}, longest gap in ms", gaps)
        show(f"{clients} in rooms of {room_size}, s to drain", seconds)


if __name__ == "__main__":
    measurements = {one.__name__: one for one in (size, reading, recovery, moves)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=measurements, nargs="+")
    for what in parser.parse_args().what:
        with tempfile.TemporaryDirectory() as scratch:
            measurements[what](Path(scratch))
