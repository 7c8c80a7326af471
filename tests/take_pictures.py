"""Take the manual's pictures anew: python -m tests.take_pictures

The scores are a demonstration's, so they are simulated, and the page says so.
"""

import io
import shutil
import tempfile
from pathlib import Path

from PIL import Image, ImageOps
from playwright.sync_api import Browser, Page, sync_playwright
from sqlalchemy.orm import Session

from tests.actors import open_study
from tests.browsing import PHONE, create_first_account, press
from tests.needs import ROOT
from tests.server import Server
from wordlikeness.db.migrate import open_database
from wordlikeness.design.study_file import bundled_study, changed_definition
from wordlikeness.settings import Settings

FOLDER = ROOT / "docs" / "pictures"
COLOURS = 128  # a palette keeps each file under 80 KB


def save_picture(page: Page, name: str, width: int, height: int) -> None:
    page.set_viewport_size({"width": width, "height": height})
    page.wait_for_load_state("networkidle")
    picture = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    framed = ImageOps.expand(picture, 1, "grey")  # or it would pass for part of the manual's page
    framed.quantize(COLOURS, Image.Quantize.MAXCOVERAGE).save(FOLDER / name, optimize=True)


def picture_dashboard(browser: Browser, server: Server) -> None:
    page = browser.new_page()
    create_first_account(page, server)
    pairs = page.get_by_role("region", name="Head to head")
    pairs.get_by_role("button", name="See a demonstration").click()
    page.wait_for_url("**/scores*")
    save_picture(page, "scores.png", 1000, 676)

    page.goto(f"{server.url}/admin/")
    pairs.get_by_role("button", name="Set it up").click()
    page.wait_for_url("**/studies/*")
    page.reload()  # without the message that the study was made
    save_picture(page, "overview.png", 1000, 580)


def picture_trial(browser: Browser, server: Server) -> None:
    changes = {"layout": "trial", "background": []}
    with Session(open_database(server.settings)) as session:
        open_study(session, changed_definition(bundled_study("daland2011-likert"), changes))
    phone = browser.new_page(**PHONE)
    phone.goto(f"{server.url}/s/words")
    press(phone, "I agree to take part")
    press(phone, "Start")
    phone.wait_for_selector("#task")
    save_picture(phone, "phone.png", 360, 480)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Settings(Path(folder, "data"))) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        picture_dashboard(browser, server)
        picture_trial(browser, server)


if __name__ == "__main__":
    main()
