"""The questions that the benchmark answers. Each gives some rows of its table."""

import json
import os
import subprocess
import time
from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median, median_low

from child import BenchError
from install_colyseus import install_colyseus
from network import SERVER_LINK
from trial import Load, Rig, Trial

ROOM = 16
BIG_ROOM = 256
PEERS = {"floor": "bare UDP", "tickline": "Tickline", "enet": "ENet", "colyseus": "Colyseus"}
# One core cannot serve Colyseus the full load, and a saturated server looks cheaper than it is.
MOST_COLYSEUS_CLIENTS = 240
MOST_CLIENTS = 8192
# No thread reaches a load of 2, so like the peers it turns nobody away.
ADMIT_ALL = ["--max-load", "2", "--max-clients", str(MOST_CLIENTS)]


@dataclass
class Settings:
    clients: int
    peers: list[str]
    rounds: int | None
    seconds: float
    soak_seconds: float
    level: Path
    rush_clients: int

    def load(self, peer: str = "tickline", clients: int | None = None) -> Load:
        return Load(peer, clients or self.clients, self.seconds)

    def reference(self, clients: int | None = None) -> Load:
        return replace(self.load(clients=clients), real_link=True)

    def big_room(self) -> Load:
        # Decoding 256 players 256 times can take more than a core.
        flags = ["--threads", "2", "--ramp", "2", "--room-size", str(BIG_ROOM)]
        return replace(self.reference(min(self.clients, BIG_ROOM)), load_flags=flags,
                       generator_on_all_cores=True)


@dataclass
class Row:
    measure: str
    result: str
    target: str = ""
    met: bool | None = None


def at_most(measure: str, value: float, bound: float, form: str, trials: list[Trial]) -> Row:
    """A server that drops clients or snapshots saves work, so it meets no target that way."""
    valid = all(trial.clients == trial.load.clients for trial in trials)
    valid = valid and median(trial.served for trial in trials) >= 0.99
    result = form.format(value) + ("" if valid else ", but the load was not carried")
    return Row(measure, result, "at most " + form.format(bound), valid and value <= bound)


def cost_ratio(trials: list[Trial], others: list[Trial]) -> float:
    """Round by round, so that the machine's drift cancels."""
    return median(one.cpu_us / other.cpu_us for one, other in zip(trials, others))


def cost_row(measure: str, trials: list[Trial]) -> Row:
    costs = [trial.cpu_us for trial in trials]
    return Row(measure, f"{median(costs):.2f} us ({min(costs):.2f} to {max(costs):.2f}); "
                        f"{median(trial.received for trial in trials):.1%} arrive, "
                        f"{median(trial.snapshot_bytes for trial in trials):.0f} B each")


def ratio_row(measure: str, trials: list[Trial], others: list[Trial], bound: float) -> Row:
    return at_most(f"CPU, {measure}", cost_ratio(trials, others), bound, "{:.2f} times", trials)


def size_row(measure: str, trials: list[Trial], bound: float) -> Row:
    return at_most(f"Mean snapshot, {measure}", median(trial.snapshot_bytes for trial in trials),
                   bound, "{:.1f} B", trials)


def compare(rig: Rig, rounds: int,
            loads: dict[str, Load]) -> Generator[Row, None, dict[str, list[Trial]]]:
    """Gives each load's row, and returns its trials."""
    trials = dict(zip(loads, rig.alternate(rounds, list(loads.values()))))
    for name, load in loads.items():
        yield cost_row(f"CPU, {name}, {load.clients} clients", trials[name])
    return trials


def cost(rig: Rig, settings: Settings) -> Iterator[Row]:
    """server CPU per client and tick on the reference load and a perfect link, beside the peers"""
    loads = {"bare UDP": settings.load("floor"), "Tickline": settings.reference(),
             "ENet": settings.load("enet"), "Tickline on a perfect link": settings.load(),
             "Colyseus": settings.load("colyseus", min(settings.clients, MOST_COLYSEUS_CLIENTS))}
    loads = {name: load for name, load in loads.items()
             if load.peer in ("tickline", *settings.peers)}
    if "Colyseus" in loads:
        try:
            rig.colyseus_command = install_colyseus(rig.build)
        except (BenchError, OSError) as obstacle:
            del loads["Colyseus"]
            yield Row("CPU, Colyseus", f"not run: {obstacle}")
    trials = yield from compare(rig, settings.rounds or 5, loads)
    for ours, peer, bound in (("Tickline", "bare UDP", 1.3), ("Tickline", "ENet", 1.0),
                              ("Tickline on a perfect link", "bare UDP", 1.2)):
        if peer in trials:
            yield ratio_row(f"{ours} to {peer}", trials[ours], trials[peer], bound)


def big_room(rig: Rig, settings: Settings) -> Iterator[Row]:
    """cost and snapshots in one room of 256 on the reference link, beside the floor"""
    trials = yield from compare(rig, settings.rounds or 3, {
        "bare UDP": settings.load("floor"), "one room": settings.big_room()})
    yield ratio_row("one big room to bare UDP", trials["one room"], trials["bare UDP"], 1.6)
    yield size_row("one big room", trials["one room"], 700)


def ctf(rig: Rig, settings: Settings) -> Iterator[Row]:
    """cost of the reference load on ctf's outpost, beside the floor"""
    played = replace(settings.reference(), load_flags=["--level", "outpost"], warmup_seconds=10)
    trials = yield from compare(rig, settings.rounds or 3,
                                {"bare UDP": settings.load("floor"), "ctf": played})
    yield ratio_row("ctf to bare UDP", trials["ctf"], trials["bare UDP"], 1.6)


def xdp(rig: Rig, settings: Settings) -> Iterator[Row]:
    """cost of the reference load through AF_XDP on a veth pair, beside sockets there; needs root"""
    if os.geteuid() != 0:
        yield Row("CPU, AF_XDP on veth", "not run: it needs root")
        return
    # All the bots have one address, and it is not loopback.
    flags = ["--max-clients-per-address", str(MOST_CLIENTS), "--handshakes-per-address", "100000"]
    socket = replace(settings.reference(), serve_flags=flags, over_veth=True)
    trials = yield from compare(rig, settings.rounds or 3, {
        "a socket on veth": socket,
        "bare UDP on veth": replace(settings.load("floor"), over_veth=True),
        "AF_XDP on veth": replace(socket, serve_flags=[*flags, "--xdp", SERVER_LINK])})
    yield ratio_row("AF_XDP to bare UDP on veth", trials["AF_XDP on veth"],
                    trials["bare UDP on veth"], 1.0)


@dataclass
class Search:
    """Steps up until a count fails, or down until one holds, then bisects to within 5% or a room.

    A count fails only at its third try, or one stall of the machine would halve the answer.
    """

    peer: str
    next_clients: int | None
    step: float = 1.5
    held: int = 0
    failed: int | None = None
    generator_limited: bool = False
    tries: int = 0

    def note(self, trial: Trial) -> None:
        self.tries += 1
        if not trial.holds and self.tries < 3:
            return
        self.tries = 0
        if trial.holds:
            self.held = trial.load.clients
        else:
            self.failed, self.generator_limited = trial.load.clients, trial.generator_limited
        if self.failed is None:
            wanted = self.held * self.step
        elif self.held == 0:
            wanted = self.failed / self.step ** 2
        else:
            wanted = (self.held + self.failed) / 2
        clients = max(int(wanted) // ROOM * ROOM, self.held + ROOM)
        settled = self.failed is not None and self.failed - self.held <= max(self.held / 20, ROOM)
        self.next_clients = None if settled or clients > MOST_CLIENTS else clients

    def try_next(self, rig: Rig, settings: Settings) -> None:
        if self.next_clients:
            self.note(rig.run(Load(self.peer, self.next_clients, settings.seconds, ADMIT_ALL)))

    def row(self) -> Row:
        remark = "; beyond that the generator was at its limit" if self.generator_limited else ""
        return Row(f"Clients on one core, {PEERS[self.peer]}", f"{self.held}{remark}")


def capacity(rig: Rig, settings: Settings) -> Iterator[Row]:
    """the clients that one core holds on a perfect link, beside the floor's"""
    floor, tickline = searches = [Search(peer, settings.clients) for peer in ("floor", "tickline")]
    while any(search.next_clients for search in searches):
        for search in searches:
            search.try_next(rig, settings)
    yield from (search.row() for search in searches)
    if floor.held > 0:
        share = tickline.held / floor.held
        yield Row("Clients, Tickline to bare UDP", f"{share:.0%}", "at least 75%", share >= 0.75)


def rush(rig: Rig, settings: Settings) -> Iterator[Row]:
    """how many of --rush-clients a core admits with defaults, against what it holds"""
    trials, = rig.alternate(settings.rounds or 3, [settings.load(clients=settings.rush_clients)])
    admitted = median_low(trial.clients for trial in trials)
    served = sum(trial.keeps_up for trial in trials)
    yield Row(f"Admitted of a rush of {settings.rush_clients}",
              f"{admitted}; the server kept up in {served} of {len(trials)} rounds")
    search = Search("tickline", max(admitted // ROOM, 1) * ROOM, step=1.1)
    while search.next_clients:
        search.try_next(rig, settings)
    yield search.row()
    if search.held > 0:
        share = admitted / search.held
        yield Row("Admitted, of what the core holds", f"{share:.0%}",
                  "at least 90%, and keeping up", share >= 0.9 and served > 0)


def datagram_bytes(rig: Rig, settings: Settings) -> Iterator[Row]:
    """UDP payload each way on the reference load, and the mean snapshot on --level"""
    trial = rig.recall(settings.reference())
    yield size_row("reference load", [trial], 80)
    yield at_most("Mean datagram upstream, reference load", trial.upstream_bytes, 45,
                  "{:.1f} B", [trial])
    other = replace(settings.reference(min(settings.clients, 10 * ROOM)),
                    seconds=3 * settings.seconds, serve_flags=["--level", str(settings.level)])
    yield size_row(settings.level.name, [rig.run(other)], 200)


def memory(rig: Rig, settings: Settings) -> Iterator[Row]:
    """resident memory for each further client, on the reference load and in the big room"""
    least_kib = rig.recall(settings.reference(ROOM)).resident_kib[-1]
    for where, load, bound in (("rooms of 16", settings.reference(), 12),
                               ("one big room", settings.big_room(), 32)):
        trial = rig.recall(load)
        kib = trial.resident_kib[-1]
        yield Row(f"Memory, {load.clients} clients in {where}", f"{kib / 1024:.1f} MiB")
        if load.clients > ROOM:
            yield at_most(f"Memory for each further client, {where}",
                          (kib - least_kib) / (load.clients - ROOM), bound, "{:.1f} KiB", [trial])


def soak(rig: Rig, settings: Settings) -> Iterator[Row]:
    """resident memory over --soak-seconds, with 2% of the clients replaced each second"""
    # The feed would take minutes to reach its bound, and look like a leak until then.
    trial = rig.run(Load("tickline", settings.clients, settings.soak_seconds, full_feed=True,
                         load_flags=["--churn", str(settings.clients / 50)]))
    # The first quarter is left out: buffers are still growing to their working size.
    samples = trial.resident_kib
    quarter = max(len(samples) // 4, 1)
    early, late = median(samples[quarter:2 * quarter] or samples), median(samples[-quarter:])
    yield Row(f"Soak, {settings.soak_seconds:g} s",
              f"{early / 1024:.1f} MiB in the second quarter, {late / 1024:.1f} in the last; "
              f"{trial.report['rejoins']} replaced, {trial.report['disconnects']} lost")
    yield at_most("Soak, growth of memory", late / early - 1, 0.02, "{:.1%}", [trial])


def scale(rig: Rig, settings: Settings) -> Iterator[Row]:
    """cost per client from 160 to 1,600 clients on a perfect link"""
    loads = [Load("tickline", clients, settings.seconds, ADMIT_ALL) for clients in (160, 640, 1600)]
    trials = rig.alternate(settings.rounds or 3, loads)
    for load, its_trials in zip(loads, trials):
        yield cost_row(f"CPU, Tickline, {load.clients} clients", its_trials)
    yield ratio_row("per client, 1600 to 160", trials[-1], trials[0], 1)


def idle(rig: Rig, settings: Settings) -> Iterator[Row]:
    """what a server with no rooms does"""
    with rig.server(settings.load()) as (server, _):
        time.sleep(rig.warmup_seconds)
        cpu_before, wake_ups_before = server.cpu_seconds(), server.wake_ups()
        time.sleep(settings.seconds)
        share = (server.cpu_seconds() - cpu_before) / settings.seconds
        wake_ups = (server.wake_ups() - wake_ups_before) / settings.seconds
    yield Row("No rooms", f"{share:.3%} of a core, {wake_ups:.1f} wake-ups a second",
              "at most 0.1% of a core", share <= 0.001)


def micro(rig: Rig, _: Settings) -> Iterator[Row]:
    """the step, the codec and the channel alone, with Google Benchmark"""
    program = subprocess.run([rig.program("tickline-bench-micro"), "--benchmark_format=json",
                              "--benchmark_min_time=0.2"],
                             capture_output=True, text=True)
    if program.returncode != 0:
        raise BenchError(f"tickline-bench-micro failed: {program.stderr}")
    for result in json.loads(program.stdout)["benchmarks"]:
        yield Row(result["name"],
                  result.get("error_message") or f"{result['cpu_time'] / 1000:.2f} us")


SCENARIOS: dict[str, Callable[[Rig, Settings], Iterator[Row]]] = {
    "cost": cost,
    "big-room": big_room,
    "ctf": ctf,
    "xdp": xdp,
    "bytes": datagram_bytes,
    "memory": memory,
    "rush": rush,
    "capacity": capacity,
    "soak": soak,
    "scale": scale,
    "idle": idle,
    "micro": micro,
}
