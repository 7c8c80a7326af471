"""Time and memory to refuse a file that is past a limit: python -m benchmarks.limits

Each is given to `wordlikeness predict`. The baseline is that command on a file of one word.
"""

import os
import subprocess
import tempfile
import zipfile
from pathlib import Path

from tests.samples import workbook
from tests.server import WORDLIKENESS


def packed(path: Path) -> None:
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book,
        book.open("xl/x.xml", "w") as part,
    ):
        for _ in range(1000):
            part.write(bytes(10**6))


def repeated(text: bytes, times: int):
    def write(path: Path) -> None:
        with path.open("wb") as file:
            file.writelines(text * 1000 for _ in range(times // 1000))

    return write


CASES = {
    "one word (accepted)": lambda path: path.write_text("item,transcription\nblick,B L IH1 K\n"),
    "a file of 200 MB": repeated(b"B L IH1 K\n", 20_000_000),
    "9 million rows": repeated(b"B L IH1 K\n", 9_000_000),
    "a row of 90 million cells": repeated(b",", 90_000_000),
    "a million items": repeated(b"B L IH1 K\n", 1_000_000),
    "a word of 100,000 segments": repeated(b"K ", 100_000),
    "a workbook that unpacks to 1 GB": packed,
    "a workbook with a cell at XFD1000000": lambda path: path.write_bytes(
        workbook([["item"], *[[]] * 999_998, [None] * 16_383 + ["x"]])
    ),
}


def main() -> None:
    print("| File | CPU seconds | Against the first | MB |\n|---|--:|--:|--:|")
    baseline = 0.0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "items")
        for title, write in CASES.items():
            write(path)
            command = [WORDLIKENESS, "predict", path, "--model", "bigram:unsyl"]
            process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
            message = process.stderr.read().decode()
            _, status, usage = os.wait4(process.pid, 0)
            assert message.startswith("Error: ") == bool(status) == bool(baseline), message
            seconds = usage.ru_utime + usage.ru_stime
            baseline = baseline or seconds
            megabytes = usage.ru_maxrss // 1024
            print(f"| {title} | {seconds:.1f} | {seconds / baseline:.1f} | {megabytes} |")


if __name__ == "__main__":
    main()
