"""`python tools/card_images.py` redraws the READMEs' pictures from the test drive.

It needs the test requirements, `chromium` on the path, and a font with Traditional Chinese.
"""

import json
import os
import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from PIL import Image
from playwright.sync_api import Browser, sync_playwright

REPOSITORY = Path(__file__).resolve().parents[1]
ENTRY = REPOSITORY / "skills" / "fomo-kernel" / "engine" / "review.py"
IMAGES = {"en": "card.png", "zh-TW": "card.zh-TW.png"}
WIDTH, SHARPNESS = 1168, 1.5
LAST_PART_SHOWN = ".numbers + .row"  # the first two charts


def run(scratch: str, *arguments: str) -> Any:
    command = [sys.executable, str(ENTRY), *arguments, "--root", scratch]
    environment = os.environ | {"TMPDIR": scratch, "TR_OFFLINE": "1"}
    return json.loads(subprocess.check_output(command, env=environment))


def demo_page(scratch: str, language: str) -> Path:
    session = run(scratch, "prepare", "--test-drive", "--language", language)["session_id"]
    return Path(run(scratch, "preview", "--session-id", session, "--language", language)["page"])


def picture(browser: Browser, page: Path) -> Image.Image:
    tab = browser.new_page(viewport={"width": WIDTH, "height": 2000}, device_scale_factor=SHARPNESS)
    tab.goto(page.as_uri())
    bottom = tab.locator(LAST_PART_SHOWN).evaluate("part => part.getBoundingClientRect().bottom")
    shot = tab.screenshot(clip={"x": 0, "y": 0, "width": WIDTH, "height": bottom + 13})
    return Image.open(BytesIO(shot)).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE)


def main() -> None:
    chromium = shutil.which("chromium") or sys.exit("chromium is not on the path.")
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        for language, name in IMAGES.items():
            path = REPOSITORY / "docs" / "images" / name
            picture(browser, demo_page(scratch, language)).save(path, optimize=True)
            print(f"{path.stat().st_size:>9,}  {path.relative_to(REPOSITORY)}")


if __name__ == "__main__":
    main()
