import shutil
from contextlib import contextmanager

import pytest

SCREENS = {
    "desktop": {"viewport": {"width": 1366, "height": 768}},
    "phone": {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True},
}


@contextmanager
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield (chromium := playwright.chromium.launch(executable_path=program))
        chromium.close()


@pytest.fixture(scope="module")
def chromium():
    with browser() as launched:
        yield launched


@pytest.fixture
def visit(chromium):
    """Opens a page, which must neither fail nor ask for anything but itself."""
    contexts, faults = [], []

    def opened(path, screen="desktop", view=""):
        contexts.append(chromium.new_context(offline=True, **SCREENS[screen]))
        page = contexts[-1].new_page()
        page.set_default_timeout(15_000)
        page.on("request", lambda r: r.url.startswith(path.as_uri()) or faults.append(r.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.goto(f"{path.as_uri()}#{view}")
        page.wait_for_selector("#list h2", state="attached")
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []
