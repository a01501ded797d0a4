"""A real etcd and real members, each on a host of its own: a network namespace on one bridge."""

import base64
import json
import os
import re
import shutil
import signal
import ssl
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

PATIENCE_SECONDS = 90  # It only ever runs out in a test that has already failed.
TOKEN = "the-operators-token"
HUB = "192.0.2.1"  # Where etcd, the bots and this script are.
QUICK_ETCD = ["--unsafe-no-fsync", "--heartbeat-interval=10", "--election-timeout=100",
              "--bcrypt-cost=4"]
ENVIRONMENT = {"PATH": os.environ["PATH"], "TICKLINE_ADMIN_TOKEN": TOKEN,
               "TICKLINE_MOVE_SECRET": "known-to-all-members"}


def enter_namespaces():
    """Runs this script again with a network of its own. Where that is not allowed, it skips."""
    if "IN_NAMESPACES" not in os.environ:
        if subprocess.run("unshare -rn ip link add name lan type bridge".split()).returncode:
            sys.exit(77)
        os.environ["IN_NAMESPACES"] = "1"
        os.execvp("unshare", ["unshare", "-rn", sys.executable, "-B", *sys.argv])
    ip("link set lo up", "link add name lan address 02:00:00:00:00:01 type bridge",
       f"addr add {HUB}/24 dev lan", "link set lan up")


def ip(*commands, on=()):
    subprocess.run([*on, "ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)


def eventually(what, condition, pause_seconds=0.1, patience_seconds=None):
    """Returns the condition's first true value. A failed request or assertion counts as false."""
    deadline = time.monotonic() + (patience_seconds or PATIENCE_SECONDS)
    while True:
        try:
            if value := condition():
                return value
            cause = None
        except (OSError, AssertionError) as error:
            cause = error
        if time.monotonic() > deadline:
            raise TimeoutError(f"never true: {what}") from cause
        time.sleep(pause_seconds)


def fetch(url, body=None, method=None, headers=None, tls=None):
    data = None if body is None else json.dumps(body).encode()
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}),
                                         urllib.request.HTTPSHandler(context=tls))
    with opener.open(urllib.request.Request(url, data, headers or {}, method=method),
                     timeout=30) as reply:
        return reply.read().decode()


class Program:
    """Can be started again and again, and never outlives this script."""

    def __init__(self, log, command):
        self.log, self.command, self.process = log, command, None

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                ["setpriv", "--pdeathsig", "KILL", *map(str, self.command)], env=ENVIRONMENT,
                stdin=subprocess.DEVNULL, stdout=log, stderr=log)

    def running(self):
        return self.process is not None and self.process.poll() is None

    def send(self, number):
        self.process.send_signal(number)

    def wait(self):
        return self.process.wait(PATIENCE_SECONDS)

    def stop(self, number=signal.SIGKILL):
        self.send(number)
        return self.wait()

    def freeze(self):
        self.send(signal.SIGSTOP)
        os.waitid(os.P_PID, self.process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)

    def thaw(self):
        self.send(signal.SIGCONT)

    def cpu_seconds(self):
        return time.clock_gettime((~self.process.pid << 3) | 2)  # As clock_getcpuclockid() has it.


def encoded(text):
    return base64.b64encode(text.encode()).decode()


class Etcd(Program):
    """`secure` asks for TLS, a client's certificate, and a user who may touch only the prefix."""

    def __init__(self, folder, secure, flags):
        self.url = f"{'https' if secure else 'http'}://{HUB}:2379"
        self.folder, self.secure, self.tls, self.headers = folder, secure, None, {}
        self.member_flags = ["--cluster", self.url]
        super().__init__(folder / "etcd.log", [
            "etcd", "--data-dir", folder / "etcd", "--listen-client-urls", self.url,
            "--advertise-client-urls", self.url, "--listen-peer-urls", "http://127.0.0.1:2380",
            *flags])
        if secure:
            self.use_certificates()

    def use_certificates(self):
        folder = self.folder
        subprocess.run([Path(__file__).with_name("certificates.sh"), folder, HUB], check=True,
                       capture_output=True)
        self.command += ["--cert-file", folder / "etcd.pem", "--key-file", folder / "etcd.key",
                         "--trusted-ca-file", folder / "ca.pem", "--client-cert-auth"]
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self.tls.load_verify_locations(folder / "ca.pem")
        self.tls.load_cert_chain(folder / "client.pem", folder / "client.key")
        self.member_flags += [
            "--cluster-ca", folder / "ca.pem", "--cluster-cert", folder / "client.pem",
            "--cluster-key", folder / "client.key", "--cluster-user", "game",
            "--cluster-password", "sesame"]

    def require_passwords(self):
        for name in ("root", "game"):
            self.call("auth/user/add", {"name": name, "password": "sesame"})
            self.call("auth/role/add", {"name": name})
            self.call("auth/user/grant", {"user": name, "role": name})
        self.call("auth/role/grant", {"name": "game", "perm": {
            "permType": "READWRITE", "key": encoded("/tickline/"),
            "range_end": encoded("/tickline0")}})
        self.call("auth/enable", {})
        login = self.call("auth/authenticate", {"name": "root", "password": "sesame"})
        self.headers = {"Authorization": login["token"]}

    def start(self):
        super().start()
        eventually("etcd answers", lambda: self.rooms() is not None)

    def call(self, path, body):
        return json.loads(fetch(f"{self.url}/v3/{path}", body, headers=self.headers, tls=self.tls))

    def rooms(self):
        """Each room's record, by its name."""
        found = self.call("kv/range", {"key": encoded("/tickline/rooms/"),
                                       "range_end": encoded("/tickline/rooms0")})
        records = [json.loads(base64.b64decode(entry["value"])) for entry in found.get("kvs", [])]
        return {record["name"]: record for record in records}


class Member(Program):
    count = 0

    def __init__(self, tickline, folder, flags):
        Member.count += 1
        self.name, self.ip = f"member{Member.count}", f"192.0.2.{Member.count + 1}"
        self.address, self.url = f"{self.ip}:7777", f"http://{self.ip}:7778"
        self.data, self.id = folder / self.name, None
        self.host = Program(Path(os.devnull), ["unshare", "-n", "sleep", "infinity"])
        self.host.start()
        pid = self.host.process.pid
        eventually("the host has a network",
                   lambda: os.readlink(f"/proc/{pid}/ns/net") != os.readlink("/proc/self/ns/net"),
                   0.01)
        there = ["nsenter", "-t", str(pid), "-n"]
        ip(f"link add {self.name} type veth peer name eth0 netns {pid}",
           f"link set {self.name} master lan up")
        ip("link set lo up", f"addr add {self.ip}/24 dev eth0", "link set eth0 up", on=there)
        super().__init__(folder / f"{self.name}.log", [
            *there, tickline, "serve", "--data", self.data, "--http", f"{self.ip}:7778",
            "--max-load", 2, "--max-clients-per-address", 4096,
            "--handshakes-per-address", 10000, *flags])

    def await_ready(self):
        eventually(f"{self.name} is ready", lambda:
                   not self.running() or fetch(self.url + "/readyz"))
        if not self.running():
            raise RuntimeError(f"{self.name} has ended")
        self.id = eventually(f"{self.name} answers", lambda: self.call("/v1/server"))["fingerprint"]

    def destroy(self):
        self.stop()
        shutil.rmtree(self.data)

    def cut_off(self):
        ip(f"link set {self.name} nomaster")

    def reconnect(self):
        ip(f"link set {self.name} master lan")

    def call(self, path, body=None, method=None):
        return json.loads(fetch(self.url + path, body, method,
                                {"Authorization": "Bearer " + TOKEN}))

    def rooms(self):
        return {room["name"]: room for room in self.call("/v1/rooms")["rooms"]}

    def events(self):
        """The whole feed by id, without the numbers that are this member's own."""
        events, after = {}, 0
        while (page := self.call(f"/v1/events?after={after}"))["events"]:
            events |= {event["id"]: event | {"sequence": None} for event in page["events"]}
            after = page["next"]
        return events

    def metric(self, name):
        """The sum of the series whose names and labels begin so."""
        values = re.findall(rf"^tickline_{re.escape(name)}(?:{{.*}})? (\S+)$",
                            fetch(self.url + "/metrics"), re.MULTILINE)
        if not values:
            raise KeyError(name)
        return sum(map(float, values))


class Cluster:
    """Ends all that it started with its `with` block, and shows the logs if that failed."""

    def __init__(self, tickline, secure=False, etcd_flags=()):
        self.tickline = tickline
        self.folder = Path(tempfile.mkdtemp(prefix="tickline-cluster-"))
        self.etcd = Etcd(self.folder, secure, etcd_flags)
        self.members, self.programs = [], [self.etcd]

    def __enter__(self):
        self.etcd.start()
        if self.etcd.secure:
            self.etcd.require_passwords()
        return self

    def __exit__(self, failure, *_):
        for program in reversed(self.programs):
            if program.running():
                program.stop()
        if failure:
            for log in sorted(self.folder.glob("*.log")):
                lines = [line for line in log.read_text().splitlines() if '"bot-' not in line]
                lines = lines[-60 if "member" in log.name else -4:]
                print(f"--- {log.name}", *lines, sep="\n", file=sys.stderr)
        shutil.rmtree(self.folder)

    def server(self, flags):
        server = Member(self.tickline, self.folder, flags)
        self.programs += [server.host, server]
        server.start()
        return server

    def add_members(self, count, flags=()):
        added = [self.server([*self.etcd.member_flags, *flags]) for _ in range(count)]
        self.members += added
        self.await_members()
        return added

    def alive(self):
        return [member for member in self.members if member.running()]

    def await_members(self):
        for member in self.alive():
            member.await_ready()
        eventually("the members have found each other", lambda: all(
            member.metric("cluster_members") == len(self.alive()) for member in self.alive()))

    def rooms_of(self, member):
        return [name for name, room in self.etcd.rooms().items() if room["holder"] == member.id]

    def has_standbys(self, members):
        ids = {member.id for member in members}
        return all(room["holder"] in ids and room["standby"] in ids - {room["holder"]}
                   for room in self.etcd.rooms().values())

    def bots(self, server, *flags):
        """They play until SIGINT, and then leave their report in `report`."""
        name = self.folder / f"bots{len(self.programs)}"
        bots = Program(name.with_suffix(".log"), [
            self.tickline, "load", server.address, "--duration", 0, "--json", name,
            "--threshold", "max_gap_ms>=0", *flags])
        bots.report = lambda: json.loads(name.read_text())
        self.programs.append(bots)
        bots.start()
        return bots

    def run(self, *arguments):
        return subprocess.run([self.tickline, *map(str, arguments)], env=ENVIRONMENT, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def admin(self, member, *arguments):
        done = self.run("admin", *arguments, "--http", member.url)
        assert done.returncode == 0, done.stdout
        return done.stdout

    def verified_spans(self, member):
        """The first and the last tick of each of its recordings, by path. All have to verify."""
        files = list(member.data.glob("recordings/*/*.tlr"))
        if not files:
            return {}
        done = self.run("replay", "verify", *files)
        assert done.returncode == 0, done.stdout
        found = re.findall(r"^(.*): ok, ticks (\d+) to (\d+)", done.stdout, re.MULTILINE)
        assert len(found) == len(files), done.stdout
        return {path: (int(first), int(last)) for path, first, last in found}
