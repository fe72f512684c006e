"""Fixtures that several areas share."""

import shutil

import pytest


# Playwright holds an event loop open, which would stop later modules from running kernels.
@pytest.fixture(scope="module")
def browser():
    sync_api = pytest.importorskip("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Chromium is not on PATH")
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A tab in headless Chromium."""
    tab = browser.new_page(viewport={"width": 1200, "height": 900})
    yield tab
    tab.close()
