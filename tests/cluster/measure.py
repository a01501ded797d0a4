#!/usr/bin/env python3
"""Measures a cluster with real processes, each member in a network namespace."""

import argparse
import os
import random
import re
import signal
import statistics
import time

from rig import Cluster, enter_namespaces, eventually

TICK_MS = 1000 / 60
KINDS = ("read", "write", "renewal")


def show(label, values):
    print(f"{label}: median {statistics.median(values):.2f}, least {min(values):.2f}, "
          f"most {max(values):.2f}, of {len(values)}", flush=True)


def total(servers, metric):
    return sum(server.metric(metric) for server in servers)


def play(cluster, servers, clients, room_size=16):
    bots = cluster.bots(servers[0], "--clients", clients, "--room-size", room_size)
    eventually("all have joined", lambda: total(servers, "clients") == clients)
    return bots


def await_standbys(cluster, members):
    eventually("all rooms have standbys", lambda: cluster.has_standbys(members) and
               not total(members, "cluster_rooms_without_standby"), 0.05)


def longest_gap_ms(bots):
    bots.stop(signal.SIGINT)
    report = bots.report()
    if report["disconnects"] or report["mismatches"] or report["join_failures"]:
        print("The next figures include a run that failed:", report["summary"])
    return report["gap_ms"]["max"]


def busiest(members):
    holder = max(members, key=lambda member: member.metric("clients"))
    return holder, [member for member in members if member is not holder]


def tick_origins(cluster, holder):
    """For each of its rooms, the earliest time at which its tick 0 can have been."""
    origins = {}
    for name in cluster.rooms_of(holder) * 5:
        asked = time.monotonic()
        origin = asked - (holder.call(f"/v1/rooms/{name}")["tick"] + 1) / 60
        origins[name] = max(origin, origins.get(name, origin))
    return origins


def first_tick(room, spans):
    return min(first for path, (first, _) in spans.items() if re.search(rf"{room}-\d+.tlr", path))


def takeover(tickline, runs, clients):
    back, gaps, lost, covered = [], [], [], []
    for _ in range(runs):
        with Cluster(tickline) as cluster:
            members = cluster.add_members(3)
            bots = play(cluster, members, clients)
            await_standbys(cluster, members)
            time.sleep(random.uniform(1, 11))  # Anywhere between two checkpoints.
            holder, others = busiest(members)
            resumes = total(others, "resumes_total") + holder.metric("clients")
            origins = tick_origins(cluster, holder)
            holder.send(signal.SIGKILL)
            killed = time.monotonic()
            holder.destroy()
            eventually("all are back", lambda: total(others, "resumes_total") >= resumes, 0.05)
            back.append(time.monotonic() - killed)
            await_standbys(cluster, others)
            covered.append(time.monotonic() - killed)
            time.sleep(0.5)
            gaps.append(longest_gap_ms(bots) / 1000)
            spans = {}
            for member in others:
                member.stop(signal.SIGINT)
                spans |= cluster.verified_spans(member)
            lost.append(max(int((killed - origin) * 60) - first_tick(name, spans)
                            for name, origin in origins.items()) * TICK_MS)
    show(f"s from the kill until all {clients} have resumed", back)
    show("s of the longest gap that a client saw", gaps)
    show("ms of play lost in the worst room, at most", lost)
    show("s from the kill until every room has a standby", covered)


def pin(program, cores):
    for thread in os.listdir(f"/proc/{program.process.pid}/task"):
        os.sched_setaffinity(int(thread), cores)


def cpu_percent(tickline, clients, clustered):
    """Of a server that holds all rooms and has a core to itself, and of its standby."""
    with Cluster(tickline) as cluster:
        flags = ["--threads", 1]
        holder = cluster.add_members(1, flags)[0] if clustered else cluster.server(flags)
        holder.await_ready()
        play(cluster, [holder], clients)
        servers = [holder, *(cluster.add_members(1) if clustered else [])]
        if clustered:
            await_standbys(cluster, servers)
        own, *rest = os.sched_getaffinity(0)
        for program in cluster.programs:
            pin(program, [own] if program is holder else rest)
        time.sleep(1)
        before = [server.cpu_seconds() for server in servers]
        time.sleep(5)
        return [(server.cpu_seconds() - then) / 5 * 100 for server, then in zip(servers, before)]


def cpu(tickline, runs, clients):
    rows = [cpu_percent(tickline, clients, False) + cpu_percent(tickline, clients, True)
            for _ in range(runs)]
    for label, column in zip(("a lone server", "a holder", "its standby"), zip(*rows)):
        show(f"% of a core for {clients} clients, {label}", column)
    show("% more for the holder", [(holder / lone - 1) * 100 for lone, holder, _ in rows])


def moves(tickline, runs, most):
    for clients, room_size in ((most, 16), (min(most, 256), 256)):
        gaps, seconds = [], []
        for _ in range(runs):
            with Cluster(tickline) as cluster:
                members = cluster.add_members(3)
                bots = play(cluster, members, clients, room_size)
                await_standbys(cluster, members)
                time.sleep(1)
                holder, others = busiest(members)
                began = time.monotonic()
                if failed := holder.call("/v1/drain", {})["failed"]:
                    print("The next figures include rooms that stayed:", failed)
                seconds.append(time.monotonic() - began)
                time.sleep(1)
                eventually("all have followed", lambda: total(others, "clients") == clients)
                gaps.append(longest_gap_ms(bots))
        show(f"{clients} in rooms of {room_size}, longest gap in ms", gaps)
        show(f"{clients} in rooms of {room_size}, s to drain one member of three", seconds)


def requests(tickline, *_):
    def counts(members):
        return [total(members, f'cluster_etcd_requests_total{{kind="{kind}"}}') for kind in KINDS]

    def cost(label, members, action, at_rest=(0, 0, 0)):
        """`action` returns how many things it did. What the members ask at rest is taken off."""
        before, began = counts(members), time.monotonic()
        things = action()
        await_standbys(cluster, members)
        time.sleep(1)
        member_seconds = len(members) * (time.monotonic() - began)
        each = [(now - then - rate * member_seconds) / (things or member_seconds)
                for now, then, rate in zip(counts(members), before, at_rest)]
        print(f"etcd's requests {label}:",
              ", ".join(f"{count:.2f} {kind}s" for count, kind in zip(each, KINDS)), flush=True)
        return each

    def open_rooms():
        play(cluster, members, 120, 4)
        return 30

    def drain():
        moved = len(cluster.rooms_of(holder))
        holder.call("/v1/drain", {})
        holder.call("/v1/drain", method="DELETE")
        return moved

    def kill():
        held = len(cluster.rooms_of(holder))
        holder.destroy()
        return held

    def close_rooms():
        names = cluster.etcd.rooms()
        for name in names:
            others[0].call(f"/v1/rooms/{name}", method="DELETE")
        eventually("all are closed", lambda: not cluster.etcd.rooms())
        return len(names)

    with Cluster(tickline) as cluster:
        members = cluster.add_members(3)
        rest = cost("at rest, for each member and second", members, lambda: time.sleep(3))
        cost("for each room opened and joined by 4", members, open_rooms, rest)
        rest = cost("at rest with 30 rooms, likewise", members, lambda: time.sleep(3))
        holder, others = busiest(members)
        cost("for each room moved", members, drain, rest)
        holder, others = busiest(members)
        cost("for each room taken over, with all new standbys", others, kill, rest)
        cost("for each room closed", others, close_rooms, rest)


if __name__ == "__main__":
    measurements = {one.__name__: one for one in (takeover, cpu, moves, requests)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tickline", help="the program, such as build/bin/tickline")
    parser.add_argument("what", choices=measurements, nargs="+")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--clients", type=int, default=500)
    arguments = parser.parse_args()
    enter_namespaces()
    for what in arguments.what:
        measurements[what](os.path.abspath(arguments.tickline), arguments.runs, arguments.clients)
