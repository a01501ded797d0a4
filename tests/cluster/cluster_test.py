"""cluster_test.py TICKLINE [TEST...]: what a cluster promises, through the real programs.

On a starved machine a lease can lapse at any moment. So no test knows who holds a room or how long
anything takes: it looks, waits for a condition, and repeats what a member may refuse for a while.
"""

import contextlib
import functools
import itertools
import signal
import sys
import time
import unittest
import urllib.error
from pathlib import Path

from rig import QUICK_ETCD, Cluster, enter_namespaces, eventually, fetch


def seats(room):
    return {player["id"] for player in room["players"] if player["connected"]}


def in_cluster(members=3, secure=False):
    def decorate(test):
        @functools.wraps(test)
        def run(self):
            with Cluster(TICKLINE, secure, QUICK_ETCD) as self.cluster:
                self.etcd = self.cluster.etcd
                self.members = self.cluster.add_members(members, ["--web"] * HAS_PAGE)
                self.matches, self.bots = {}, []
                test(self)
        return run
    return decorate


class ClusterTest(unittest.TestCase):
    def join(self, doors):
        """One bot for each (room, member), all at once. Notes each room as it is with them in."""
        bots = [self.cluster.bots(member, "--clients", 1, "--room", name) for name, member in doors]
        wanted = {name: len(self.matches.get(name, {"seats": ()})["seats"]) for name, _ in doors}
        for name, _ in doors:
            wanted[name] += 1

        def all_in():
            for bot in bots:
                if not bot.running():  # It was refused.
                    bot.log.unlink()
                    bot.start()
            if not all("measuring until" in bot.log.read_text() for bot in bots):
                return None  # A seat whose welcome has not arrived may still be given up.
            rooms = doors[0][1].rooms()
            return all(name in rooms and len(seats(rooms[name])) == count
                       for name, count in wanted.items()) and rooms

        rooms = eventually("all bots are in their rooms", all_in)
        self.matches |= {name: {"id": rooms[name]["id"], "seats": seats(rooms[name])}
                         for name in wanted}
        self.bots += bots

    def start_matches(self):
        doors = itertools.cycle(self.members)
        self.join([(f"match{n // 2}", next(doors)) for n in range(8)])
        self.await_play()
        self.await_standbys(self.members)

    def ticks(self, member):
        """Of each match, which has to be the same room with the same players as at its start."""
        rooms = member.rooms()
        now = {name: {"id": room["id"], "seats": seats(room)} for name, room in rooms.items()
               if name in self.matches}
        self.assertEqual(now, self.matches)
        return {name: rooms[name]["tick"] for name in now}

    def await_play(self, member=None, ticks=20, **limits):
        member = member or self.cluster.alive()[0]
        before = eventually("all players are in their seats", lambda: self.ticks(member), **limits)
        eventually("all matches go on", lambda: all(
            tick >= before[name] + ticks for name, tick in self.ticks(member).items()), **limits)

    def await_standbys(self, members):
        eventually("each room has a holder and a standby among those that are up", lambda:
                   self.cluster.has_standbys(members) and
                   not any(member.metric("cluster_rooms_without_standby") for member in members))

    def busiest(self):
        return max(self.cluster.alive(), key=lambda member: len(self.cluster.rooms_of(member)))

    def freeze_a_holder(self):
        """One whose rooms all have a standby. Returns it, and what its feed had told."""
        def attempt():
            self.await_standbys(self.members)
            member, records = self.busiest(), self.etcd.rooms()
            if any(room["term"] > 2 for room in records.values()):
                time.sleep(35)  # Leases have lapsed, and a third quick takeover would be refused.
            told = member.events()
            self.assertEqual(member.metric("cluster_rooms_without_standby"), 0)
            member.freeze()
            with contextlib.suppress(OSError):
                copies = {other.id: other.metric("cluster_standing_by")
                          for other in self.others(member)}
                named = [room["standby"] for room in records.values()]
                if (all(count == named.count(other) for other, count in copies.items()) and
                        self.cluster.rooms_of(member) and "" not in named and
                        self.etcd.rooms() == records):
                    return member, told
            member.thaw()
            return None
        return eventually("a holder's rooms all have standbys", attempt)

    def others(self, member):
        return [other for other in self.members if other is not member]

    def await_takeover(self, member):
        eventually("its rooms are taken over", lambda: not self.cluster.rooms_of(member))
        self.await_play(self.others(member)[0])

    def close(self, name, member):
        with contextlib.suppress(urllib.error.HTTPError):
            member.call(f"/v1/rooms/{name}", method="DELETE")
        return name not in self.etcd.rooms()

    def finish(self, told=None):
        """Closes the matches. Every feed then has their whole story, and all recordings verify."""
        members = self.cluster.alive()
        for name in self.matches:
            eventually(f"{name} is closed", lambda: self.close(name, members[-1]))
        for member in members:
            events = eventually(f"{member.name} tells all", lambda: self.whole_feed(member, told))
            for name, match in self.matches.items():
                story = [event["type"] for event in events if event["room_id"] == match["id"]]
                self.assertEqual((story.count("room_opened"), story.count("room_closed")), (1, 1))
        for bot in self.bots:
            bot.stop(signal.SIGINT)
            self.assertFalse(bot.report().get("mismatches") or bot.report().get("malformed"))
        for member in members:
            member.send(signal.SIGINT)
        for member in members:
            self.assertIn(member.wait(), (0, 1))  # 1 is a stop that ran out of time.
        spans = {}
        for member in members:
            spans |= self.cluster.verified_spans(member)
        self.assertTrue(spans)
        return spans

    def whole_feed(self, member, told):
        events = member.events()
        self.assertEqual(events | (told or {}), events)
        for match in self.matches.values():
            story = [event for event in events.values() if event["room_id"] == match["id"]]
            self.assertLessEqual({"room_opened", "room_closed"}, {event["type"] for event in story})
            for kind in ("joined", "left"):
                self.assertLessEqual(match["seats"], {
                    event["player_id"] for event in story if event["type"] == kind})
        return list(events.values())

    def restart(self, members):
        for member in members:
            member.start()
        self.cluster.await_members()

    @in_cluster()
    def test_any_member_is_a_door_to_the_whole_cluster(self):
        self.join([("meeting", member) for member in self.members])
        names = (f"room{n}" for n in itertools.count())

        def each_holds_a_room():
            if all(self.cluster.rooms_of(member) for member in self.members):
                return True
            self.join([(next(names), self.members[0])])
            return False

        eventually("new rooms go to the members that have none", each_holds_a_room)
        eventually("a ban is taken", lambda: self.members[0].call("/v1/bans", {"subject": "eve"}))
        for member in self.members:
            eventually("it lists all rooms", lambda: self.ticks(member))
            eventually("so does its lobby", lambda: not HAS_PAGE or all(
                name in fetch(f"http://{member.ip}:7780/rooms") for name in self.matches))
            eventually("it names all members", lambda: all(
                other.ip in self.cluster.admin(member, "status") for other in self.members))
            eventually("it has the ban", lambda: "eve" in self.cluster.admin(member, "bans"))
        self.finish()

    @in_cluster()
    def test_matches_outlive_a_member_and_its_disk(self):
        self.start_matches()
        member, told = self.freeze_a_holder()
        member.destroy()
        self.await_takeover(member)
        self.await_standbys(self.others(member))
        self.join([("match0", self.others(member)[0])])
        self.finish(told)

    def check_return(self, member, told, come_back):
        self.await_takeover(member)
        self.join([(name, self.others(member)[0]) for name in self.matches])
        come_back()
        eventually("it stops its stale rooms", lambda:
                   member.metric("cluster_stale_rooms_total") > 0 and
                   member.metric("rooms") == len(self.cluster.rooms_of(member)))
        self.cluster.await_members()
        self.await_play(member)
        for teller in self.members:
            for event in eventually("the feed answers", teller.events).values():
                for match in self.matches.values():
                    if event["room_id"] == match["id"]:
                        self.assertNotEqual(event["type"], "room_closed")
                    if event["type"] == "left":
                        self.assertNotIn(event["player_id"], match["seats"])
        self.finish(told)

    @in_cluster()
    def test_a_frozen_member_stops_its_stale_rooms(self):
        self.start_matches()
        member, told = self.freeze_a_holder()
        self.check_return(member, told, member.thaw)

    @in_cluster()
    def test_a_member_that_was_cut_off_stops_its_stale_rooms(self):
        self.start_matches()
        member, told = self.freeze_a_holder()
        member.cut_off()
        member.thaw()
        self.check_return(member, told, member.reconnect)

    @in_cluster()
    def test_matches_go_on_while_etcd_is_down(self):
        self.start_matches()

        def outage():
            self.await_standbys(self.members)
            self.etcd.stop()
            try:
                eventually("all leases have lapsed", lambda: not any(
                    member.metric("cluster_has_lease") for member in self.members))
                self.await_play(ticks=90, patience_seconds=15)
                return True
            finally:
                self.etcd.start()

        # A room does stand still if the outage begins just as its standby is being replaced.
        eventually("all play without etcd", outage)
        self.join([("afterwards", self.members[0])])
        self.await_play()
        self.finish()

    @in_cluster()
    def test_a_member_that_restarts_at_once_loses_nothing(self):
        self.start_matches()
        member, told = self.freeze_a_holder()
        member.stop()
        self.restart([member])
        self.await_play(member)
        self.await_standbys(self.members)
        self.finish(told)

    def check_whole_restart(self, number):
        self.start_matches()
        told = eventually("the feed answers", self.members[0].events)
        for member in self.members:
            member.send(number)
        for member in self.members:
            member.wait()
        self.etcd.stop()
        self.etcd.start()
        self.restart(self.members)
        self.await_play()
        self.await_standbys(self.members)
        self.finish(told)

    @in_cluster()
    def test_a_cluster_that_is_killed_whole_loses_nothing(self):
        self.check_whole_restart(signal.SIGKILL)

    @in_cluster()
    def test_a_cluster_that_is_stopped_whole_loses_nothing(self):
        self.check_whole_restart(signal.SIGTERM)

    def total(self, metric, members):
        return eventually("all answer", lambda: [member.metric(metric) for member in members])

    @in_cluster()
    def test_a_drain_and_sigterm_spread_the_rooms(self):
        self.start_matches()
        drained = eventually("etcd answers", self.busiest)
        eventually("a drain empties it", lambda: self.cluster.admin(drained, "drain") and
                   not self.cluster.rooms_of(drained))
        self.await_play(drained)
        eventually("the drain ends", lambda: self.cluster.admin(drained, "drain", "--cancel"))
        takeovers = []

        def sigterm_moves_rooms():
            self.await_standbys(self.members)
            member, arrivals = self.busiest(), 'cluster_moved_rooms_total{direction="in"}'
            before = self.total(arrivals, self.others(member))
            takeovers.extend(self.total("cluster_takeovers_total", [member]))
            member.stop(signal.SIGTERM)
            moved = self.total(arrivals, self.others(member)) != before
            self.restart([member])
            self.await_play()
            return moved

        eventually("SIGTERM moves rooms", sigterm_moves_rooms)
        takeovers += self.total("cluster_takeovers_total", self.members)
        spans = self.finish()
        if not any(takeovers):  # Or a room may have been taken before its first tick somewhere.
            self.assertEqual([path for path, (first, last) in spans.items() if first == last], [])

    @in_cluster(members=2, secure=True)
    def test_etcd_may_ask_for_certificates_and_a_password(self):
        self.join([("match", member) for member in self.members])
        self.await_standbys(self.members)
        flags = self.etcd.member_flags
        for right, wrong, cause in (
                ("sesame", "barley", "invalid user ID or password"),
                (self.cluster.folder / "ca.pem", self.cluster.folder / "stranger.pem",
                 "SSL certificate")):
            outsider = self.cluster.server([wrong if flag == right else flag for flag in flags])
            eventually("it says why it cannot join", lambda: cause in outsider.log.read_text())
            self.assertNotIn("barley", outsider.log.read_text())
            outsider.stop()
        self.finish()


if __name__ == "__main__":
    enter_namespaces()
    TICKLINE = sys.argv.pop(1)
    HAS_PAGE = (Path(TICKLINE).parents[1] / "share/tickline/web/index.html").exists()
    unittest.main(verbosity=2, failfast=True, warnings="ignore")
