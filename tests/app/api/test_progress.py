"""The line of progress, as a terminal gets it."""

import io
import sys
import threading
import time

import pytest

from wordlikeness.api import progress
from wordlikeness.api.messages import in_command, say
from wordlikeness.api.progress import progress_line
from wordlikeness.cli.streams import print_result


class Terminal(io.StringIO):
    def isatty(self):
        return True

    def wait_for(self, text):
        for _ in range(1000):
            if text in self.getvalue():
                return
            time.sleep(0.01)
        raise AssertionError(f"no “{text}” in {self.getvalue()!r}")

    @property
    def screen(self):
        """Its lines, once each carriage return has done its work."""
        lines = []
        for line in self.getvalue().split("\n"):
            shown = ""
            for part in line.split("\r"):
                shown = part + shown[len(part) :]
            lines.append(shown.rstrip())
        return lines


@pytest.fixture(autouse=True)
def hurry(monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(progress, "SECONDS_BETWEEN_DRAWINGS", 0.001)


def test_any_command_shows_that_it_is_working_and_leaves_only_its_messages(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    threads = threading.active_count()
    with in_command():
        terminal.wait_for("s] Working")
        with progress_line() as report:
            report(0.5, "A step with a long name")
            terminal.wait_for("A step with a long name: 50%")
            say("A note.")
        print_result("")
        assert threading.active_count() <= threads
    assert terminal.screen == ["A note.", ""]


def test_a_file_or_a_pipe_gets_no_progress(capsys):
    with progress_line() as report:
        report(0.5, "A step")
        time.sleep(0.02)
    assert capsys.readouterr().err == ""


def test_a_notebook_gets_nothing_on_stderr_which_it_shows_on_red(monkeypatch, capsys):
    cell = type("OutStream", (Terminal,), {"__module__": "ipykernel.iostream"})()
    monkeypatch.setattr(sys, "stdout", cell)
    with progress_line("A step"):
        cell.wait_for("A step")
        say("A note.")
    assert cell.screen == ["A note.", ""] and capsys.readouterr().err == ""
