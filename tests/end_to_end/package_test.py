"""Makes the .deb files, unpacks the server's, and runs it from another folder."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CPACK, BUILD = sys.argv[1:3]


def output_of(*arguments: str | Path) -> str:
    return subprocess.run(arguments, stdout=subprocess.PIPE, text=True, check=True).stdout


class ServerPackage(unittest.TestCase):
    def test_it_needs_no_graphics_and_finds_its_levels(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        output_of(CPACK, "--config", f"{BUILD}/CPackConfig.cmake", "-B", folder)
        (package,) = folder.glob("tickline-server_*.deb")
        needs = output_of("dpkg-deb", "--field", package, "Depends")
        self.assertIn("libsodium", needs)
        self.assertNotIn("sfml", needs)

        root = folder / "root"
        output_of("dpkg-deb", "--extract", package, root)
        self.assertEqual(os.listdir(root / "usr/bin"), ["tickline"])
        self.assertTrue((root / "usr/lib/systemd/system/tickline.service").is_file())
        self.assertTrue((root / "usr/share/tickline/assets/manifest.json").is_file())
        page = "share/tickline/web/main.js"
        self.assertEqual((root / "usr" / page).is_file(), Path(BUILD, page).is_file())

        program = root / "usr/bin/tickline"
        command = [program, "serve", "--config", root / "etc/tickline/tickline.toml"]
        command += ["--data", folder / "data", "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0"]
        server = self.enterContext(subprocess.Popen(command, cwd="/", stdout=subprocess.PIPE))
        self.addCleanup(server.terminate)
        assert server.stdout
        self.assertIn(b"Listening", server.stdout.readline())
        room = output_of(program, "admin", "create", "a", "--level=ship", "--data", folder / "data")
        self.assertRegex(room, "game +ship")


if __name__ == "__main__":
    if not shutil.which("dpkg-shlibdeps"):
        sys.exit(77)
    unittest.main(argv=sys.argv[:1])
