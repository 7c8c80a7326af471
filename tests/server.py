"""The real server, in processes of its own, on loopback."""

import os
import re
import signal
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

from tests.postgres import free_port

WORDLIKENESS = Path(sys.executable).with_name("wordlikeness")


def environment_for(settings):
    return {
        "WORDLIKENESS_DATA": str(settings.data_folder),
        "DATABASE_URL": settings.database_url,
        "WORDLIKENESS_PROXIES": str(settings.proxies),
    }


class Server:
    def __init__(self, settings, command=None, cwd=None):
        self.settings, self.port, self.cwd = settings, free_port(), cwd
        self.url = f"http://127.0.0.1:{self.port}"
        command = command or [WORDLIKENESS, "serve", "--port", "{port}"]
        self.command = [str(part).replace("{port}", str(self.port)) for part in command]
        self.log_file = settings.data_folder.with_name(f"server-{self.port}.log")

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.kill()

    def start(self):
        with self.log_file.open("a") as log:
            self.process = subprocess.Popen(
                self.command,
                env={"WORDLIKENESS_PRETRAIN": "0"} | os.environ | environment_for(self.settings),
                cwd=self.cwd,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        deadline = time.monotonic() + 90
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(OSError), urllib.request.urlopen(f"{self.url}/healthz", timeout=60):
                return
            time.sleep(0.1)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.log}")

    def kill(self):
        """SIGKILL to the server and all that it started."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    @property
    def log(self):
        return self.log_file.read_text()

    @property
    def first_link(self):
        return re.findall(r"http://\S+/join/\S+", self.log)[-1]

    def processes(self):
        """The ids of the server and all that it started. Linux only."""
        found = []
        for entry in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):
                alive = (entry / "cmdline").read_bytes()
                if alive and os.getpgid(int(entry.name)) == self.process.pid:
                    found.append(int(entry.name))
        return found
