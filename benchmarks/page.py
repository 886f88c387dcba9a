"""The exported page of all of Reuters, in Chromium."""

import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

from benchmarks.common import read, table, timed
from somviewer import Atlas


def main(data: Path) -> None:
    atlas, rows = Atlas.build(read(data / "reuters21578")), []
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for text in "none", "opening", "full":
            path, page = Path(folder, f"{text}.html"), browser.new_page()
            steps = [partial(atlas.export, path, text=text), partial(_load, page, path)]
            if text != "none":
                steps += [partial(_search, page, words) for words in ("coffee", "interest rates")]
            times = [f"{timed(step)[0]:.2f} s" for step in steps]
            rows.append([f"`{text}`", f"{path.stat().st_size / 1e6:.0f} MB", *times, "", ""][:6])
            page.close()
    print(table(["Text", "Size", "Exporting", "Loading", "A first search", "Another"], rows))


def _load(page, path):
    page.goto(path.as_uri())
    page.wait_for_selector(".region")


def _search(page, words):
    page.fill("[name=q]", words)
    page.wait_for_selector(f".note:has-text('for {words.split()[0]}')")
