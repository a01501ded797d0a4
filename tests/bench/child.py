"""A program pinned to some cores, and what Linux can tell about it."""

import os
import re
import signal
import subprocess
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path


class BenchError(Exception):
    """A run that gave no figures."""


class Child:
    def __init__(self, command: list[str], cores: list[int], prefix: Sequence[str] = ()) -> None:
        """The prefix has to execute the command in its own place, as nsenter does."""
        self.name = " ".join([Path(command[0]).name, *command[1:2]])
        self._folder = tempfile.TemporaryDirectory(prefix="tickline-bench-")
        self._out, self._err = (Path(self._folder.name, name) for name in ("out", "err"))
        # Tickline takes settings from the environment, and a benchmark must not.
        environment = {k: v for k, v in os.environ.items() if not k.startswith("TICKLINE_")}
        environment["NODE_ENV"] = "production"
        with self._out.open("w") as out, self._err.open("w") as err:
            self._process = subprocess.Popen(
                [*prefix, *command], stdin=subprocess.DEVNULL, stdout=out, stderr=err,
                env=environment, preexec_fn=lambda: os.sched_setaffinity(0, cores))
        self.pid = self._process.pid

    def __enter__(self) -> "Child":
        return self

    def __exit__(self, *_: object) -> None:
        self._process.kill()
        self._process.wait()
        self._folder.cleanup()

    def out(self) -> str:
        return self._out.read_text()

    def failure(self, what: str) -> BenchError:
        last_lines = self._err.read_text().splitlines()[-5:]
        return BenchError("\n  ".join([f"{self.name} {what}", *last_lines]))

    def await_output(self, pattern: str, patience_seconds: float = 60) -> re.Match[str]:
        deadline = time.monotonic() + patience_seconds
        while True:
            ended = self._process.poll() is not None
            if match := re.search(pattern, self.out() + self._err.read_text()):
                return match
            if ended or time.monotonic() > deadline:
                raise self.failure("ended early" if ended else "made no progress")
            time.sleep(0.02)

    def wait(self) -> None:
        try:
            self._process.wait(60)
        except subprocess.TimeoutExpired:
            raise self.failure("did not end") from None

    def send(self, number: signal.Signals) -> None:
        self._process.send_signal(number)

    def cpu_seconds(self) -> float:
        """User and system time of all threads, to the nanosecond."""
        self._require_running()
        return time.clock_gettime((~self.pid << 3) | 2)  # What clock_getcpuclockid() returns.

    def resident_kib(self) -> int:
        self._require_running()
        return _status_field(Path(f"/proc/{self.pid}/smaps_rollup"), "Rss")

    def wake_ups(self) -> int:
        threads = Path(f"/proc/{self.pid}/task").glob("*/status")
        return sum(_status_field(status, "voluntary_ctxt_switches") for status in threads)

    def _require_running(self) -> None:
        if self._process.poll() is not None:
            raise self.failure(f"ended with status {self._process.returncode}")


def _status_field(file: Path, name: str) -> int:
    return int(re.findall(rf"^{name}:\s+(\d+)", file.read_text(), re.MULTILINE)[0])
