"""What lies between a server and its generator."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from child import BenchError, Child

SERVER_LINK = "server0"


@dataclass(frozen=True)
class Network:
    server_ip: str = "127.0.0.1"
    # What to put before a command, so that it runs at that end.
    at_server: Sequence[str] = ()
    at_generator: Sequence[str] = ()


@contextmanager
def veth_pair() -> Iterator[Network]:
    """Two network namespaces and nothing else, which end with the processes in them."""
    if os.geteuid() != 0:
        raise BenchError("a veth pair with XDP takes root")
    with _namespace() as server, _namespace() as generator:
        at_server, at_generator = (["nsenter", "--net", "--target", str(holder.pid)]
                                   for holder in (server, generator))
        _ip(at_server, f"link add {SERVER_LINK} type veth peer name load0 netns {generator.pid}")
        for end, link, host in ((at_server, SERVER_LINK, 1), (at_generator, "load0", 2)):
            _ip(end, f"address add 192.0.2.{host}/24 dev {link}")
            _ip(end, f"link set {link} up")
            _ip(end, "link set lo up")
        yield Network("192.0.2.1", at_server, at_generator)


@contextmanager
def _namespace() -> Iterator[Child]:
    command = ["unshare", "--net", "sh", "-c", "echo inside; exec sleep infinity"]
    with Child(command, list(os.sched_getaffinity(0))) as holder:
        holder.await_output("inside")
        yield holder


def _ip(where: Sequence[str], command: str) -> None:
    ip = subprocess.run([*where, "ip", *command.split()], capture_output=True, text=True)
    if ip.returncode != 0:
        raise BenchError(f"cannot make a veth pair: {ip.stderr}")
