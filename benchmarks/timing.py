"""How far shown durations and response times are from the true ones, in Chromium.

The truth is outside the page: Chromium's trace has a picture of each frame that it draws, with
the time at which it is due on the screen, and keys are pressed at known times of the same clock.
Linux only. Usage: python -m benchmarks.timing

It runs 20 trials with a picture on loopback, and 20 at 400 kbit/s with 400 ms of latency.
"""

import base64
import io
import json
import os
import random
import shutil
import tempfile
import time
from itertools import groupby
from pathlib import Path
from statistics import median

from PIL import Image
from playwright.sync_api import Browser, sync_playwright
from sqlalchemy import select
from sqlalchemy.orm import Session

from tests.actors import small_definition
from tests.browsing import press
from tests.pictures import open_with_media
from tests.server import Server
from wordlikeness.db.migrate import open_database
from wordlikeness.db.tables import Participant, Response
from wordlikeness.settings import Settings

TRIALS = 20
TIMING = {"fixation_ms": 300, "show_ms": 200, "gap_ms": 300, "deadline_ms": 20_000}
SCREEN = {"width": 390, "height": 600}
FIND_HEIGHTS = """() => {
  const picture = document.querySelector(".picture").getBoundingClientRect();
  const cross = document.querySelector(".fixation");
  const top = cross.parentNode.getBoundingClientRect().top + parseFloat(cross.style.top);
  return [picture.top + picture.height / 2, top];
}"""
# Latency in ms, and bytes a second.
NETWORKS = {"loopback": (0, -1), "slow": (400, 50_000)}


def name_frame(snapshot: str, heights: list[float]) -> str:
    """What a frame shows. `heights` are the middles of the picture and of the cross."""
    frame = Image.open(io.BytesIO(base64.b64decode(snapshot))).getchannel("R")
    x, scale = frame.width // 2, frame.height / SCREEN["height"]
    picture, cross = (
        min(frame.crop((x - 8, y - 8, x + 8, y + 8)).tobytes())
        for y in (round(height * scale) for height in heights)
    )
    if picture < 100:
        return "picture"
    return "cross" if cross < 190 else "blank"


def take_part(browser: Browser, url: str, network: str) -> tuple[list, list[float]]:
    """Each change of the screen, and each press, with its time in ms."""
    page = browser.new_page(viewport=SCREEN)
    page.set_default_timeout(120_000)
    devtools = page.context.new_cdp_session(page)
    latency, rate = NETWORKS[network]
    devtools.send("Network.enable")
    conditions = {"latency": latency, "downloadThroughput": rate, "uploadThroughput": rate}
    devtools.send("Network.emulateNetworkConditions", {"offline": False, **conditions})
    page.goto(url)
    press(page, "I agree to take part")
    press(page, "Start")
    page.wait_for_selector("#go-on:enabled:visible")
    browser.start_tracing(page=page, categories=["disabled-by-default-devtools.screenshot"])
    press(page, "Continue")
    presses, rng, heights = [], random.Random(1), []
    for number in range(1, TRIALS + 1):
        page.wait_for_selector(f"[data-phase=masked] [name=trial-{number}]")
        if number == 1:
            heights = page.evaluate(FIND_HEIGHTS)
        time.sleep(rng.uniform(0.1, 0.3))
        presses.append(time.monotonic() * 1000)
        key = {"code": "Digit1", "key": "1", "timestamp": time.time()}
        devtools.send("Input.dispatchKeyEvent", {"type": "keyDown", **key})
    page.wait_for_selector("#code")
    events = json.loads(browser.stop_tracing())["traceEvents"]
    page.close()
    shots = [event["args"] for event in events if event["name"] == "Screenshot"]
    frames = sorted(
        (shot["expected_display_time"] / 1000, name_frame(shot["snapshot"], heights))
        for shot in shots
    )
    changes = [next(same) for _, same in groupby(frames, key=lambda frame: frame[1])]
    return changes, presses


def find_errors(changes: list, presses: list[float], stored: list[int]) -> dict[str, list[float]]:
    """Shown less asked for, and stored less true. Only trials that are whole in the trace."""
    errors: dict[str, list[float]] = {"fixation": [], "display": [], "gap": [], "response": []}
    for before, pressed, milliseconds in zip([None, *presses], presses, stored, strict=False):
        own = [(at, name) for at, name in changes if (before or 0) < at < pressed][-3:]
        if [name for _, name in own] != ["cross", "picture", "blank"]:
            continue
        cross, onset, end = (at for at, _ in own)
        errors["fixation"].append(onset - cross - TIMING["fixation_ms"])
        errors["display"].append(end - onset - TIMING["show_ms"])
        errors["response"].append(milliseconds - (pressed - onset))
        if before:
            errors["gap"].append(cross - before - TIMING["gap_ms"])
    return errors


def main() -> None:
    items = [{"name": f"w{number}"} for number in range(TRIALS)]
    definition = small_definition(
        "yes_no", items=items, layout="trial", picture="{item}", timing=TIMING
    )
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Settings(Path(folder) / "data")) as server,
        Session(open_database(server.settings)) as session,
        sync_playwright() as playwright,
    ):
        open_with_media(session, definition)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for number, network in enumerate(NETWORKS, 1):
            changes, presses = take_part(browser, f"{server.url}/s/words", network)
            session.rollback()
            times = select(Response.milliseconds).join(Participant).filter_by(number=number)
            stored = list(session.scalars(times.order_by(Response.trial_number)))
            print(f"{network}: Chromium {browser.version}, load {os.getloadavg()[0]:.1f}")
            for name, errors in find_errors(changes, presses, stored).items():
                sizes = [abs(error) for error in errors]
                print(
                    f"  {name:9} {len(errors)} of {TRIALS} trials: median {median(errors):+.1f} ms,"
                    f" median size {median(sizes):.1f}, worst {max(errors, key=abs):+.1f},"
                    f" within a frame {sum(size < 17.5 for size in sizes)}"
                )


if __name__ == "__main__":
    main()
