"""Measures Tickline beside bare UDP, ENet and Colyseus, and prints one table.

The reference load is rooms of 16 predicting bots on the arena, encrypted and recorded, at 100 ms
round trip, 20 ms jitter and 2% loss. The server has its default settings and one core, and the
generator another. CPU is that of the whole server process, for each client and tick.
The peers neither simulate a platformer, encrypt nor record.
"""

import argparse
import dataclasses
import json
import os
import platform
import re
import resource
import shlex
import signal
import sys
from pathlib import Path

from child import BenchError
from scenarios import PEERS, SCENARIOS, Row, Settings
from trial import Rig

SOURCE = Path(__file__).resolve().parents[2]


def positive(text: str) -> float:
    if not 0 < float(text) < 1e6:
        raise ValueError
    return float(text)


def count(text: str) -> int:
    positive(text)
    return int(text)


def parse_flags() -> argparse.Namespace:
    listing = "".join(f"\n  {name:<10}{run.__doc__}" for name, run in SCENARIOS.items())
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__,
                                     usage="%(prog)s [FLAGS]", epilog="scenarios:" + listing,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("build", type=Path, help=argparse.SUPPRESS)
    add("--scenario", nargs="+", choices=SCENARIOS, default=list(SCENARIOS), metavar="NAME",
        help="run only these")
    add("--peers", nargs="*", choices=PEERS, default=list(PEERS), metavar="NAME",
        help="beside Tickline in `cost`: any of floor, enet and colyseus (all)")
    add("--clients", type=count, default=768, metavar="N", help="of the reference load (768)")
    add("--rush-clients", type=count, default=3200, metavar="N",
        help="that try to join in `rush`: more than a core holds (3200)")
    add("--rounds", type=count, metavar="N", help="take the median of this many (cost 5, others 3)")
    add("--seconds", type=positive, default=3, metavar="S", help="of each measurement (3)")
    add("--warmup", type=positive, default=1, metavar="S", help="before each measurement (1)")
    add("--soak-seconds", type=positive, default=40, metavar="S", help="of the soak (40)")
    add("--level", type=Path, default=SOURCE / "games/platformer/levels/caldera.toml",
        metavar="FILE", help="for `bytes` (caldera.toml)")
    add("--serve-flags", type=shlex.split, default=[], metavar="FLAGS",
        help="for `tickline serve`, as in --serve-flags='--no-record'")
    add("--load-flags", type=shlex.split, default=[], metavar="FLAGS", help="for `tickline load`")
    add("--profile", type=Path, metavar="FILE",
        help="`perf record` the server in each measurement; the last one stays")
    add("--json", type=Path, metavar="FILE", help="also write the table and every trial")
    flags = parser.parse_args()
    if not flags.level.is_file():
        parser.error(f"--level: there is no file {flags.level}")
    return flags


def describe_machine() -> str:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (f"{models[0] if models else platform.machine()}, {os.cpu_count()} cores, "
            f"{platform.system()} {platform.release()}")


def table(rows: list[Row]) -> str:
    verdicts = {None: "", True: "met", False: "MISSED"}
    lines = [["Measure", "Result", "Target", ""]]
    lines += [[row.measure, row.result, row.target, verdicts[row.met]] for row in rows]
    widths = [max(3, *map(len, column)) for column in zip(*lines)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def main() -> int:
    flags = parse_flags()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that the children end too.
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    rig = Rig(flags.build, flags.warmup, flags.serve_flags, flags.load_flags, flags.profile)
    settings = Settings(flags.clients, flags.peers, flags.rounds, flags.seconds,
                        flags.soak_seconds, flags.level, flags.rush_clients)
    rows: list[Row] = []
    complete = True
    for name in flags.scenario:
        print(f"{name}: {SCENARIOS[name].__doc__}", file=sys.stderr)
        try:
            rows.extend(SCENARIOS[name](rig, settings))
        except (BenchError, OSError) as error:
            print(f"  {error}", file=sys.stderr)
            rows.append(Row(name, "failed to run; the cause is above"))
            complete = False
        except KeyboardInterrupt:
            rows.append(Row(name, "interrupted"))
            complete = False
            break

    print(f"\n{describe_machine()}. CPU is per client and tick: the median, then the range.\n")
    print(table(rows))
    if flags.json:
        flags.json.write_text(json.dumps(
            {"machine": describe_machine(), "rows": rows, "trials": rig.trials},
            default=dataclasses.asdict, indent=1))
    return 0 if complete else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except BenchError as failure:
        sys.exit(str(failure))
