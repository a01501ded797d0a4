"""operator_test.py TICKLINE: one member's API, lobby and feed stand for the whole cluster."""

import itertools
import json
import re
import signal
import sys
import unittest
from pathlib import Path

from rig import HUB, QUICK_ETCD, Cluster, Program, enter_namespaces, eventually, fetch

ROOT = Path(__file__).resolve().parents[2]
# Its exit is at its start, so one player ends a round every few seconds.
SPRINT = "format_version = 1\nscreen_count = 1\n[last_star]\nx = 90\ny = 160\n"


def bans(member):
    return {ban.get("subject") or ban["address"] for ban in member.call("/v1/bans")["bans"]}


def players(member, room):
    return [player for player in member.call(f"/v1/rooms/{room}")["players"] if player["connected"]]


class OperatorTest(unittest.TestCase):
    def test_any_member_stands_for_the_cluster(self):
        with Cluster(TICKLINE, etcd_flags=QUICK_ETCD) as self.cluster:
            levels = self.cluster.folder / "levels"
            levels.mkdir()
            (levels / "sprint.toml").write_text(SPRINT)
            self.flags = ["--levels", levels] + ["--web"] * HAS_PAGE
            self.members = self.cluster.add_members(2, self.flags)
            self.add_a_lone_server_with_its_ban()
            self.check_dashboard()
            self.check_rooms()
            self.check_results_through_a_death()
            self.check_bans_through_an_absence()

    def add_a_lone_server_with_its_ban(self):
        lone = self.cluster.server(self.flags)
        lone.await_ready()
        lone.call("/v1/bans", {"subject": "eve"})
        lone.stop(signal.SIGTERM)
        lone.command += self.cluster.etcd.member_flags
        lone.start()
        self.members.append(lone)
        self.cluster.members.append(lone)
        self.cluster.await_members()
        eventually("its ban comes along", lambda: all(bans(m) == {"eve"} for m in self.members))

    def check_dashboard(self):
        dashboard = (ROOT / "docker/grafana/dashboard.json").read_text()
        metrics = fetch(self.members[0].url + "/metrics")
        offered = set(re.findall(r"# TYPE tickline_(cluster_\w+)", metrics))
        shown = set(re.findall(r"tickline_(cluster_\w+)", dashboard))
        self.assertTrue(shown and shown <= offered)
        manual = (ROOT / "docs/hosting.md").read_text()
        self.assertEqual([name for name in offered if f"`{name}" not in manual], [])

    def other_than(self, member_id):
        return next(member for member in self.cluster.alive() if member.id != member_id)

    def seat_a_bot(self, room):
        door = self.other_than(None)
        bot = self.cluster.bots(door, "--clients", 1, "--room", room)
        return eventually("the bot is in", lambda: (
            bot.running() or bot.start()) and players(door, room))[0]

    def check_rooms(self):
        door, names = self.members[0], (f"room{n}" for n in itertools.count())

        def make_one_elsewhere():
            room = door.call("/v1/rooms", {"name": next(names)})
            return room["member"] != door.id and room

        room = eventually("a room is placed on another member", make_one_elsewhere)
        name = room["name"]
        self.assertIn((room["member"], room["address"]), [(m.id, m.address) for m in self.members])
        player = self.seat_a_bot(name)
        for member in self.members:
            eventually("it lists the room", lambda: name in self.cluster.admin(member, "rooms"))
        for member in self.members * HAS_PAGE:
            page = f"http://{member.ip}:7780"
            eventually("so does its lobby", lambda: f'"{name}"' in fetch(page + "/rooms"))
            eventually("its invitation names the player", lambda:
                       player["name"] in fetch(f"{page}/invitation?room={name}"))

        def is_moved_to(target):
            if door.call(f"/v1/rooms/{name}")["member"] != target.id:
                self.cluster.admin(door, "move", name, "--to", target.id)
            return door.call(f"/v1/rooms/{name}")["member"] == target.id

        for target in self.members:
            eventually("it moves to the member that is named", lambda: is_moved_to(target))

        def is_kicked():
            self.cluster.run("admin", "kick", name, player["id"], "--http", door.url)
            return any(event["type"] == "left" and event["player_id"] == player["id"]
                       for event in door.events().values())

        eventually("the player is kicked", is_kicked)

    def backend(self, name, *arguments):
        program = Program(self.cluster.folder / f"{name}.log", [
            "env", "TICKLINE_TOKEN_SECRET=a-token-secret-that-is-for-a-test", sys.executable,
            ROOT / "examples/backend/backend.py",
            *(f"--server={member.url}" for member in self.members), *arguments])
        self.cluster.programs.append(program)
        program.start()
        return program

    def check_results_through_a_death(self):
        follower = self.backend("follower", "--follow")
        matchmaker = self.backend("matchmaker", "Ada", "--level=sprint")
        eventually("it makes a match", lambda: matchmaker.wait() == 0 or matchmaker.start())
        printed = matchmaker.log.read_text()
        match = json.loads(printed[printed.rindex("{\n  \"room\""):])
        name = match["room"]
        self.assertIn((match["fingerprint"], match["address"]),
                      [(member.id, member.address) for member in self.members])
        self.seat_a_bot(name)

        def followed():
            lines = follower.log.read_text().split("\n")[:-1]
            return [json.loads(line) for line in lines if line.startswith("{")]

        def freeze_the_holder():
            record = self.cluster.etcd.rooms()[name]
            holder = next(member for member in self.members if member.id == record["holder"])
            holder.freeze()
            try:
                if record["standby"] and self.cluster.etcd.rooms()[name] == record:
                    return holder
            except OSError:
                pass
            return holder.thaw()

        eventually("a round ends", followed)
        eventually("its holder has a standby", freeze_the_holder).destroy()
        survivor = self.other_than(None)
        eventually("the match goes on", lambda: players(survivor, name))
        rounds = eventually("it answers", lambda: survivor.call(f"/v1/rooms/{name}"))["rounds"]
        eventually("the next result comes", lambda: followed()[-1]["round"] > rounds)
        numbers = [result["round"] for result in followed()]
        self.assertEqual(sorted(numbers), list(range(1, len(numbers) + 1)))
        self.match = name

    def check_bans_through_an_absence(self):
        staying, leaving = self.cluster.alive()
        leaving.stop(signal.SIGTERM)
        eventually("a ban is lifted", lambda: not bans(staying) or
                   not staying.call("/v1/bans", {"subject": "eve"}, "DELETE"))
        leaving.start()
        self.cluster.await_members()
        eventually("the member that was away forgets it", lambda: not bans(leaving))
        eventually("a ban is taken", lambda: leaving.call("/v1/bans", {"address": HUB}))
        eventually("it holds at both", lambda: bans(staying) == bans(leaving) == {HUB})
        eventually("it sends the bot away", lambda: any(
            (event["room"], event.get("reason")) == (self.match, "kicked")
            for event in leaving.events().values()))


if __name__ == "__main__":
    enter_namespaces()
    TICKLINE = sys.argv.pop(1)
    HAS_PAGE = (Path(TICKLINE).parents[1] / "share/tickline/web/index.html").exists()
    unittest.main()
