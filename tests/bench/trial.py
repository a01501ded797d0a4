"""One server under one load: the server on one core, its generator on another."""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from child import BenchError, Child
from network import Network, veth_pair

TICK_MS = 1000 / 60
# The generator plays on for this long, so that the window closes before its clients leave.
MARGIN_SECONDS = 0.2
JIT_WARMUP_SECONDS = 3
REAL_LINK = ["--predict", "100", "--latency", "100", "--jitter", "20", "--loss", "2"]
FEED_EVENTS = 10_000  # Feed::max_events


@dataclass
class Load:
    peer: str
    clients: int
    seconds: float
    serve_flags: Sequence[str] = ()
    load_flags: Sequence[str] = ()
    generator_on_all_cores: bool = False
    warmup_seconds: float = 0  # The least that it needs, such as for two teams to meet.
    real_link: bool = False  # For Tickline's bots, which then predict.
    over_veth: bool = False
    full_feed: bool = False


@dataclass
class Trial:
    load: Load
    cpu_us: float  # Of the whole server process, for each client and tick.
    resident_kib: list[int]  # Once a second.
    lateness_p99_ms: float | None
    report: dict[str, Any]  # The generator's.
    counted: dict[str, float]  # The growth of Tickline's counters during the measurement.

    @property
    def received(self) -> float:
        return float(self.report["snapshots_received_ratio"])

    @property
    def served(self) -> float:
        """The share of the snapshots due that the server can take credit for.

        The real link loses some, and a client ignores those that jitter lets a newer one overtake.
        So there the server's own count stands, unless too few arrive for that to be the cause.
        """
        if not self.load.real_link or self.received < 0.9:
            return self.received
        snapshots = sum(count for name, count in self.counted.items()
                        if name.startswith("snapshots_total"))
        ticks, skipped = self.counted["room_ticks_total"], self.counted["skipped_ticks_total"]
        held_back = self.counted['snapshots_total{kind="held_back"}']
        return (1 - held_back / snapshots) * ticks / (ticks + skipped)

    @property
    def upstream_bytes(self) -> float:
        return self.counted["received_bytes_total"] / self.counted["received_datagrams_total"]

    @property
    def clients(self) -> int:
        return int(self.report["clients_connected"])

    @property
    def snapshot_bytes(self) -> float:
        return float(self.report["snapshot_bytes_mean"] or 0)

    @property
    def generator_limited(self) -> bool:
        generator = self.report["generator"]
        lateness_ms = generator.get("lateness_ms", {}).get("p99") or 0
        return bool(generator["cpu_percent"] > 90 or lateness_ms > TICK_MS)

    @property
    def keeps_up(self) -> bool:
        return self.served >= 0.99 and (self.lateness_p99_ms or 0) < TICK_MS

    @property
    def holds(self) -> bool:
        return self.clients == self.load.clients and self.keeps_up

    def __str__(self) -> str:
        lateness = "" if self.lateness_p99_ms is None else f", {self.lateness_p99_ms:.1f} ms late"
        failures = "".join(f"; {count} failed: {reason}"
                           for reason, count in self.report.get("failure_reasons", {}).items())
        return (f"{self.load.peer:<8} {self.clients:>5} clients: "
                f"{self.cpu_us:5.2f} us, {self.received:.1%} of snapshots, "
                f"{self.snapshot_bytes:.0f} B, {self.resident_kib[-1] / 1024:.1f} MiB{lateness}; "
                f"generator {self.report['generator']['cpu_percent']:.0f}%{failures}")


@dataclass
class Rig:
    build: Path
    warmup_seconds: float
    serve_flags: list[str]
    load_flags: list[str]
    profile: Path | None
    trials: list[Trial] = field(default_factory=list)
    colyseus_command: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        cores = sorted(os.sched_getaffinity(0))
        if len(cores) < 2:
            raise BenchError("the benchmark needs two cores")
        self.cores = cores
        os.sched_setaffinity(0, cores[1:])

    def program(self, name: str) -> str:
        path = self.build / "bin" / name
        if not path.exists():
            raise BenchError(f"{path} is not built; ./dev bench builds it")
        return str(path)

    @contextmanager
    def server(self, load: Load, network: Network = Network()) -> Iterator[tuple[Child, str]]:
        """Starts the load's server, and gives it with its port."""
        ip = network.server_ip
        with tempfile.TemporaryDirectory(prefix="tickline-bench-") as data:
            if load.peer == "tickline":
                command = [self.program("tickline"), "serve", "--listen", f"{ip}:0",
                           "--http", f"{ip}:0", "--data", data,
                           *load.serve_flags, *self.serve_flags]
            else:
                command = [*self._peer_command(load.peer), "serve", str(load.clients), ip]
            with Child(command, self.cores[:1], network.at_server) as server:
                yield server, server.await_output(r"Listening on.*:(\d+)\n")[1]

    def run(self, load: Load) -> Trial:
        with (veth_pair() if load.over_veth else nullcontext(Network()) as network,
              self.server(load, network) as (server, port)):
            if load.full_feed:
                self._fill_feed(network, server, port)
            self.trials.append(self._measure(load, network, server, port))
        print(" ", self.trials[-1], file=sys.stderr)
        return self.trials[-1]

    def recall(self, load: Load) -> Trial:
        """For figures that do not drift, an earlier scenario's trial will do."""
        return next((t for t in reversed(self.trials) if t.load == load), None) or self.run(load)

    def _measure(self, load: Load, network: Network, server: Child, port: str) -> Trial:
        reports_lateness = load.peer in ("floor", "enet")
        cores = self.cores if load.generator_on_all_cores else self.cores[1:2]
        command = self._generator_command(load, server, network.server_ip, port)
        with Child(command, cores, network.at_generator) as generator:
            generator.await_output(r"measuring for", 60 + self.warmup_seconds)
            before = _metrics(server, network) if load.peer == "tickline" else {}
            if reports_lateness:
                server.send(signal.SIGUSR2)
            with self._profiling(load, server):
                cpu_share, resident_kib = _watch(server, load.seconds)
            if reports_lateness:
                server.send(signal.SIGUSR2)
            after = _metrics(server, network) if before else {}
            generator.wait()
            if not generator.out():
                raise generator.failure("gave no report")
            report = json.loads(generator.out())
            report.pop("raw", None)
            if reports_lateness:
                report["server"] = json.loads(server.await_output(r"\{.*\n(\{.*)\n")[1])
        if report.get("mismatches"):
            raise BenchError(f"{report['mismatches']} snapshots failed their checksum")
        lateness_ms = (report.get("server") or {}).get("tick_lateness_ms", {}).get("p99")
        cpu_us = 1000 * TICK_MS * cpu_share / max(report["clients_connected"], 1)
        return Trial(load, cpu_us, resident_kib, lateness_ms, report,
                     {name: after[name] - value for name, value in before.items()})

    def alternate(self, rounds: int, loads: Sequence[Load]) -> list[list[Trial]]:
        """The trials of each load. They take turns, because a machine's speed drifts."""
        table = [[self.run(load) for load in loads] for _ in range(rounds)]
        return [list(trials) for trials in zip(*table)]

    def _fill_feed(self, network: Network, server: Child, port: str) -> None:
        """A few bots come and go in haste. Each join and each leave is an event."""
        command = [self.program("tickline"), "load", f"{network.server_ip}:{port}",
                   "--clients", "64", "--churn", "1000", "--duration", "0"]
        deadline = time.monotonic() + 180
        with Child(command, self.cores[1:2], network.at_generator) as bots:
            while _metrics(server, network)["joins_total"] < FEED_EVENTS / 2:
                if time.monotonic() > deadline:
                    raise bots.failure("did not fill the feed")
                time.sleep(0.2)
            bots.send(signal.SIGINT)
            bots.wait()

    def _peer_command(self, peer: str) -> list[str]:
        if peer == "colyseus":
            return self.colyseus_command
        return [self.program("tickline-bench-peer"), peer]

    def _generator_command(self, load: Load, server: Child, ip: str, port: str) -> list[str]:
        seconds = str(load.seconds + MARGIN_SECONDS)
        warmup = str(max(self.warmup_seconds, load.warmup_seconds,
                         JIT_WARMUP_SECONDS if load.peer == "colyseus" else 0))
        if load.peer != "tickline":
            return [*self._peer_command(load.peer), "load", str(load.clients), ip, port, warmup,
                    seconds]
        return [self.program("tickline"), "load", f"{ip}:{port}",
                "--clients", str(load.clients), "--warmup", warmup, "--duration", seconds,
                "--metrics", server.await_output(r"Operator HTTP: *(\S+)\n")[1], "--json", "-",
                *(REAL_LINK if load.real_link else []), *load.load_flags, *self.load_flags]

    @contextmanager
    def _profiling(self, load: Load, server: Child) -> Iterator[None]:
        if self.profile is None or load.peer != "tickline":
            yield
            return
        with subprocess.Popen(["perf", "record", "--quiet", "--output", str(self.profile),
                               "--pid", str(server.pid)]) as perf:
            try:
                yield
            finally:
                perf.send_signal(signal.SIGINT)


def _metrics(server: Child, network: Network) -> dict[str, float]:
    """Tickline's counters, each with its labels."""
    url = server.await_output(r"Operator HTTP: *(\S+)\n")[1] + "/metrics"
    curl = subprocess.run([*network.at_server, "curl", "-fs", "-m", "30", "--noproxy", "*", url],
                          capture_output=True, text=True)
    if curl.returncode != 0:
        raise server.failure("gave no metrics")
    return {name: float(value)
            for name, value in re.findall(r"(?m)^tickline_(\w+_total\S*) (\S+)$", curl.stdout)}


def _watch(server: Child, seconds: float) -> tuple[float, list[int]]:
    """The share of a core that the server uses from now on, and its memory each second."""
    began, cpu_before = time.monotonic(), server.cpu_seconds()
    resident_kib = []
    while (left := began + seconds - time.monotonic()) > 0:
        time.sleep(min(left, 1))
        resident_kib.append(server.resident_kib())
    return (server.cpu_seconds() - cpu_before) / (time.monotonic() - began), resident_kib
