"""Installs the Colyseus peer into the build folder, with a Node.js that it runs on."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from child import BenchError

NODE_VERSION = 22
SOURCE = Path(__file__).parent / "colyseus"


def install_colyseus(build: Path) -> list[str]:
    """The command that runs it."""
    node, folder = _install_node(build), build / "colyseus"
    built = folder / "peer.js"
    if not built.exists() or any(file.stat().st_mtime >= built.stat().st_mtime
                                 for file in SOURCE.iterdir()):
        print("  installing Colyseus", file=sys.stderr)
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(SOURCE, folder)
        environment = {**os.environ, "PATH": f"{node.parent}{os.pathsep}{os.environ['PATH']}"}
        for words in (["install", "--ignore-scripts", "--no-audit", "--no-fund"], ["run", "build"]):
            _set_up(["npm", *words], cwd=folder, env=environment)
    return [str(node), str(built)]


def _install_node(build: Path) -> Path:
    own = build.resolve() / f"node{NODE_VERSION}"
    for found in (shutil.which("node"), shutil.which("node", path=own / "bin")):
        if found and _major_version(found) >= NODE_VERSION:
            return Path(found)
    conda = next(filter(shutil.which, ("micromamba", "mamba", "conda")), None)
    if conda is None:
        raise BenchError(f"put Node.js {NODE_VERSION} on the PATH, or micromamba to fetch it")
    print(f"  installing Node.js {NODE_VERSION} from conda-forge", file=sys.stderr)
    _set_up([conda, "create", "--yes", "--prefix", str(own), "--override-channels",
             "--channel", "conda-forge", f"nodejs={NODE_VERSION}"])
    return own / "bin" / "node"


def _major_version(node: str) -> int:
    return int(subprocess.check_output([node, "--version"], text=True).lstrip("v").split(".")[0])


def _set_up(command: list[str], cwd: Path | None = None, env: dict[str, str] | None = None) -> None:
    step = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    if step.returncode != 0:
        print(step.stdout, step.stderr, file=sys.stderr)
        raise BenchError(f"{command[0]} {command[1]} failed")
