"""Runs examples/backend against a real server and a stand-in for the Kubernetes API."""

import json
import os
import subprocess
import sys
import tempfile
import threading
import unittest
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any, ClassVar

BACKEND = Path(__file__).resolve().parents[2] / "examples" / "backend" / "backend.py"
TICKLINE = os.environ["TICKLINE"]
ALLOCATIONS = "/apis/allocation.agones.dev/v1/namespaces/default/gameserverallocations"
ALLOCATED = {
    "state": "Allocated",
    "addresses": [
        {"type": "Hostname", "address": "node.invalid"},
        {"type": "PodIP", "address": "127.0.0.1"},
    ],
}


class Allocator(BaseHTTPRequestHandler):
    answers: ClassVar[list[Any]] = []

    def do_POST(self) -> None:
        order = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path.startswith("/failing/"):
            return self.send_error(503)
        is_right = self.path == ALLOCATIONS and order["kind"] == "GameServerAllocation"
        self.send_response(201 if is_right else 404)
        self.end_headers()
        self.wfile.write(json.dumps({"status": self.answers.pop(0)}).encode())


def run(*arguments: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(arguments, capture_output=True, text=True, timeout=90, check=False)


class ExampleBackend(unittest.TestCase):
    def setUp(self) -> None:
        os.environ["TICKLINE_ADMIN_TOKEN"] = "an-admin-token-for-a-test"
        os.environ["TICKLINE_TOKEN_SECRET"] = "a-token-secret-that-is-for-a-test"
        data = self.enterContext(tempfile.TemporaryDirectory())
        command = [TICKLINE, "serve", "--no-create-on-join", "--data", data]
        command += ["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
        server = self.enterContext(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        self.addCleanup(server.terminate)
        assert server.stdout
        self.address, self.http, self.key = (server.stdout.readline().split()[-1] for _ in range(3))

        self.allocator = self.enterContext(HTTPServer(("127.0.0.1", 0), Allocator))
        threading.Thread(target=self.allocator.serve_forever).start()
        self.addCleanup(self.allocator.shutdown)

    def backend(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        kubernetes = f"--kubernetes=http://127.0.0.1:{self.allocator.server_port}"
        admin_port = f"--admin-port={self.http.split(':')[-1]}"
        return run(sys.executable, str(BACKEND), kubernetes, admin_port, *arguments)

    def test_a_player_gets_in_with_what_the_backend_returns(self) -> None:
        Allocator.answers = [{"state": "Contention"}, ALLOCATED]
        match = json.loads(self.backend("Ada", "Zoë").stdout)
        self.assertEqual((match["address"], match["fingerprint"]), (self.address, self.key))
        flags = ["--clients=1", "--duration=0.2", f"--room={match['room']}"]
        flags += ["--threshold=max_gap_ms<60000"]
        played = run(TICKLINE, "load", match["address"], *flags, "--token", match["tokens"]["Zoë"])
        self.assertEqual(played.returncode, 0, played.stdout + played.stderr)

    def test_it_works_without_agones_and_passes_over_a_server_that_fails(self) -> None:
        failing = f"--server=http://127.0.0.1:{self.allocator.server_port}/failing"
        working = f"--server=http://127.0.0.1:{self.http.split(':')[-1]}"
        match = json.loads(self.backend("Ada", failing, working).stdout)
        self.assertEqual((match["address"], match["fingerprint"]), (self.address, self.key))

    def test_a_mistake_is_not_tried_again(self) -> None:
        Allocator.answers = [ALLOCATED, ALLOCATED]
        refused = self.backend("Ada", "--level", "nowhere")
        self.assertEqual(refused.returncode, 1)
        self.assertIn("no such level", refused.stderr)
        self.assertEqual(len(Allocator.answers), 1)


if __name__ == "__main__":
    unittest.main()
