"""One server under one load: the server on one core, its generator on another."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from child import BenchError, Child

TICK_MS = 1000 / 60
# The generator plays on for this long, so that the window closes before its clients leave.
MARGIN_SECONDS = 0.2
JIT_WARMUP_SECONDS = 3


@dataclass
class Load:
    peer: str
    clients: int
    seconds: float
    serve_flags: Sequence[str] = ()
    load_flags: Sequence[str] = ()
    generator_on_all_cores: bool = False
    warmup_seconds: float = 0  # The least that it needs, such as for two teams to meet.


@dataclass
class Trial:
    load: Load
    cpu_us: float  # Of the whole server process, for each client and tick.
    resident_kib: list[int]  # Once a second.
    lateness_p99_ms: float | None
    report: dict[str, Any]  # The generator's.

    @property
    def received(self) -> float:
        return float(self.report["snapshots_received_ratio"])

    @property
    def snapshot_bytes(self) -> float:
        return float(self.report["snapshot_bytes_mean"] or 0)

    @property
    def generator_limited(self) -> bool:
        generator = self.report["generator"]
        lateness_ms = generator.get("lateness_ms", {}).get("p99") or 0
        return bool(generator["cpu_percent"] > 90 or lateness_ms > TICK_MS)

    @property
    def holds(self) -> bool:
        return (self.report["clients_connected"] == self.load.clients and self.received >= 0.99
                and (self.lateness_p99_ms or 0) < TICK_MS)

    def __str__(self) -> str:
        lateness = "" if self.lateness_p99_ms is None else f", {self.lateness_p99_ms:.1f} ms late"
        failures = "".join(f"; {count} failed: {reason}"
                           for reason, count in self.report.get("failure_reasons", {}).items())
        return (f"{self.load.peer:<8} {self.report['clients_connected']:>5} clients: "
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
    def server(self, load: Load) -> Iterator[tuple[Child, str]]:
        """Starts the load's server, and gives it with its port."""
        with tempfile.TemporaryDirectory(prefix="tickline-bench-") as data:
            if load.peer == "tickline":
                # No thread reaches a load of 2, so like the peers it turns nobody away.
                command = [self.program("tickline"), "serve", "--listen", "127.0.0.1:0",
                           "--http", "127.0.0.1:0", "--data", data, "--max-load", "2",
                           *load.serve_flags, *self.serve_flags]
            else:
                command = [*self._peer_command(load.peer), "serve", str(load.clients)]
            with Child(command, self.cores[:1]) as server:
                yield server, server.await_output(r"Listening on.*:(\d+)\n")[1]

    def run(self, load: Load) -> Trial:
        reports_lateness = load.peer in ("floor", "enet")
        cores = self.cores if load.generator_on_all_cores else self.cores[1:2]
        with (self.server(load) as (server, port),
              Child(self._generator_command(load, server, port), cores) as generator):
            generator.await_output(r"measuring for", 60 + self.warmup_seconds)
            if reports_lateness:
                server.send(signal.SIGUSR2)
            with self._profiling(load, server):
                cpu_share, resident_kib = _watch(server, load.seconds)
            if reports_lateness:
                server.send(signal.SIGUSR2)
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
        self.trials.append(Trial(load, cpu_us, resident_kib, lateness_ms, report))
        print(" ", self.trials[-1], file=sys.stderr)
        return self.trials[-1]

    def alternate(self, rounds: int, loads: Sequence[Load]) -> list[list[Trial]]:
        """The trials of each load. They take turns, because a machine's speed drifts."""
        table = [[self.run(load) for load in loads] for _ in range(rounds)]
        return [list(trials) for trials in zip(*table)]

    def install_colyseus(self) -> str | None:
        """Returns why it cannot run, if it cannot."""
        if not (shutil.which("node") and shutil.which("npm")):
            return "Node.js and npm are not installed"
        source, folder = Path(__file__).parent / "colyseus", self.build / "colyseus"
        built = folder / "peer.js"
        if built.exists() and all(f.stat().st_mtime < built.stat().st_mtime
                                  for f in source.iterdir()):
            return None
        print("  installing Colyseus", file=sys.stderr)
        shutil.copytree(source, folder, dirs_exist_ok=True)
        for words in (["install", "--ignore-scripts", "--no-audit", "--no-fund"], ["run", "build"]):
            npm = subprocess.run(["npm", *words], cwd=folder, capture_output=True, text=True)
            if npm.returncode != 0:
                print(npm.stdout, npm.stderr, file=sys.stderr)
                built.unlink(missing_ok=True)
                return f"npm {words[0]} failed"
        return None

    def _peer_command(self, peer: str) -> list[str]:
        if peer == "colyseus":
            return ["node", str(self.build / "colyseus" / "peer.js")]
        return [self.program("tickline-bench-peer"), peer]

    def _generator_command(self, load: Load, server: Child, port: str) -> list[str]:
        seconds = str(load.seconds + MARGIN_SECONDS)
        warmup = str(max(self.warmup_seconds, load.warmup_seconds,
                         JIT_WARMUP_SECONDS if load.peer == "colyseus" else 0))
        if load.peer != "tickline":
            return [*self._peer_command(load.peer), "load", str(load.clients), port, warmup, seconds]
        return [self.program("tickline"), "load", f"127.0.0.1:{port}",
                "--clients", str(load.clients), "--warmup", warmup, "--duration", seconds,
                "--metrics", server.await_output(r"Operator HTTP: *(\S+)\n")[1], "--json", "-",
                *load.load_flags, *self.load_flags]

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


def _watch(server: Child, seconds: float) -> tuple[float, list[int]]:
    """The share of a core that the server uses from now on, and its memory each second."""
    began, cpu_before = time.monotonic(), server.cpu_seconds()
    resident_kib = []
    while (left := began + seconds - time.monotonic()) > 0:
        time.sleep(min(left, 1))
        resident_kib.append(server.resident_kib())
    return (server.cpu_seconds() - cpu_before) / (time.monotonic() - began), resident_kib
