"""The questions that the benchmark answers. Each gives some rows of its table."""

import json
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from child import BenchError
from trial import Load, Rig, Trial

ROOM = 16
PEERS = {"floor": "bare UDP", "tickline": "Tickline", "enet": "ENet", "colyseus": "Colyseus"}
# One core cannot serve Colyseus the full load, and a saturated server looks cheaper than it is.
MOST_COLYSEUS_CLIENTS = 240
MOST_CLIENTS = 8192


@dataclass
class Settings:
    clients: int
    peers: list[str]
    rounds: int | None
    seconds: float
    soak_seconds: float
    level: Path

    def load(self, peer: str = "tickline", clients: int | None = None) -> Load:
        return Load(peer, clients or self.clients, self.seconds)


@dataclass
class Row:
    measure: str
    result: str
    target: str = ""
    met: bool | None = None


def at_most(measure: str, value: float, bound: float, form: str, trials: list[Trial]) -> Row:
    """A server that drops clients or snapshots saves work, so it meets no target that way."""
    valid = all(trial.report["clients_connected"] == trial.load.clients for trial in trials)
    valid = valid and median(trial.received for trial in trials) >= 0.99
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


def cost(rig: Rig, settings: Settings) -> Iterator[Row]:
    """server CPU per client and tick, beside the peers"""
    peers = [peer for peer in PEERS if peer in settings.peers or peer == "tickline"]
    if "colyseus" in peers and (obstacle := rig.install_colyseus()):
        peers.remove("colyseus")
        yield Row("CPU, Colyseus", f"not run: {obstacle}")
    few = min(settings.clients, MOST_COLYSEUS_CLIENTS)
    loads = [settings.load(peer, few if peer == "colyseus" else None) for peer in peers]
    trials = dict(zip(peers, rig.alternate(settings.rounds or 5, loads)))
    for load in loads:
        yield cost_row(f"CPU, {PEERS[load.peer]}, {load.clients} clients", trials[load.peer])
    for peer, bound in (("floor", 1.25), ("enet", 1.0)):
        if peer in trials:
            yield at_most(f"CPU, Tickline to {PEERS[peer]}",
                          cost_ratio(trials["tickline"], trials[peer]), bound, "{:.2f} times",
                          trials["tickline"])


def ctf(rig: Rig, settings: Settings) -> Iterator[Row]:
    """cost per client in rooms of 16 predicting bots on outpost at 100 ms, beside the floor"""
    played = Load("tickline", settings.clients, settings.seconds,
                  load_flags=["--level", "outpost", "--latency", "100", "--predict", "100"],
                  warmup_seconds=10)
    floor, trials = rig.alternate(settings.rounds or 5, [settings.load("floor"), played])
    yield cost_row(f"CPU, bare UDP, {settings.clients} clients", floor)
    yield cost_row(f"CPU, ctf, {settings.clients} clients", trials)
    yield at_most("CPU, ctf to bare UDP", cost_ratio(trials, floor), 1.6, "{:.2f} times", trials)


@dataclass
class Search:
    """Grows by half until a count fails, then bisects to within 5% or a room.

    A count fails only at its third try, or one stall of the machine would halve the answer.
    """

    peer: str
    next_clients: int | None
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
        wanted = self.held * 1.5 if self.failed is None else (self.held + self.failed) / 2
        clients = max(int(wanted) // ROOM * ROOM, self.held + ROOM)
        settled = self.failed is not None and self.failed - self.held <= max(self.held / 20, ROOM)
        self.next_clients = None if settled or clients > MOST_CLIENTS else clients


def capacity(rig: Rig, settings: Settings) -> Iterator[Row]:
    """the clients that one core holds, beside the floor's"""
    floor, tickline = searches = [Search(peer, settings.clients) for peer in ("floor", "tickline")]
    while any(search.next_clients for search in searches):
        for search in searches:
            if search.next_clients:
                flags = ["--max-clients", str(MOST_CLIENTS)]
                search.note(rig.run(Load(search.peer, search.next_clients, settings.seconds, flags)))
    for search in searches:
        remark = "; beyond that the generator was at its limit" if search.generator_limited else ""
        yield Row(f"Clients on one core, {PEERS[search.peer]}", f"{search.held}{remark}")
    if floor.held > 0:
        share = tickline.held / floor.held
        yield Row("Clients, Tickline to bare UDP", f"{share:.0%}", "at least 75%", share >= 0.75)


def snapshot_bytes(rig: Rig, settings: Settings) -> Iterator[Row]:
    """the mean snapshot on the reference load, and on --level at 100 ms round trip"""
    clients, seconds = min(settings.clients, 10 * ROOM), 3 * settings.seconds
    near = rig.run(Load("tickline", clients, seconds))
    yield at_most("Mean snapshot, UDP payload", near.snapshot_bytes, 100, "{:.1f} B", [near])
    far = rig.run(Load("tickline", clients, seconds, ["--level", str(settings.level)],
                       ["--latency", "100"]))
    yield at_most(f"Mean snapshot, {settings.level.name} at 100 ms", far.snapshot_bytes, 200,
                  "{:.1f} B", [far])


def memory(rig: Rig, settings: Settings) -> Iterator[Row]:
    """resident memory for each further client"""
    one_room = rig.run(settings.load(clients=ROOM))
    full = rig.run(settings.load(clients=max(settings.clients, 2 * ROOM)))
    yield Row(f"Memory, {full.load.clients} clients", f"{full.resident_kib[-1] / 1024:.1f} MiB")
    each = (full.resident_kib[-1] - one_room.resident_kib[-1]) / (full.load.clients - ROOM)
    yield at_most("Memory for each further client", each, 32, "{:.1f} KiB", [full])


def soak(rig: Rig, settings: Settings) -> Iterator[Row]:
    """resident memory over --soak-seconds, with 2% of the clients replaced each second"""
    trial = rig.run(Load("tickline", settings.clients, settings.soak_seconds,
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
    """cost per client from 160 to 1,600 clients"""
    loads = [settings.load(clients=clients) for clients in (160, 640, 1600)]
    trials = rig.alternate(settings.rounds or 3, loads)
    for load, its_trials in zip(loads, trials):
        yield cost_row(f"CPU, Tickline, {load.clients} clients", its_trials)
    yield at_most("CPU per client, 1600 to 160", cost_ratio(trials[-1], trials[0]), 1,
                  "{:.2f} times", trials[-1])


def big_room(rig: Rig, settings: Settings) -> Iterator[Row]:
    """cost per client in one room of 256, against rooms of 16"""
    # Decoding 256 players 256 times can take more than a core.
    flags = ["--threads", "2", "--ramp", "4", "--room-size"]
    small, big = rig.alternate(settings.rounds or 3, [
        Load("tickline", 256, settings.seconds, [], [*flags, str(size)], generator_on_all_cores=True)
        for size in (ROOM, 256)])
    yield cost_row("CPU, 16 rooms of 16", small)
    yield cost_row("CPU, one room of 256", big)
    yield at_most("CPU per client, room of 256 to 16", cost_ratio(big, small), 3, "{:.2f} times", big)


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
        yield Row(result["name"], result.get("error_message") or f"{result['cpu_time'] / 1000:.2f} us")


SCENARIOS: dict[str, Callable[[Rig, Settings], Iterator[Row]]] = {
    "cost": cost,
    "ctf": ctf,
    "capacity": capacity,
    "bytes": snapshot_bytes,
    "memory": memory,
    "soak": soak,
    "scale": scale,
    "big-room": big_room,
    "idle": idle,
    "micro": micro,
}
