"""An app with a fake reader; the same on a real server; and phones in one shared Chromium."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from companion import advice
from companion.web.app import create_app
from companion.web.server import LOOPBACK, Server
from tests.web.helpers import FakeReader

LAPTOP = "laptop.test"
"""Leads to loopback in the test browser, which then is on plain http, like a phone."""
PATIENCE_MS = int(os.environ.get("COMPANION_PATIENCE_MS", "240000"))


@pytest.fixture
def reader():
    return FakeReader()


@pytest.fixture
def app(data_folder, reader):
    advice.warm_up()
    return create_app(data_folder, phone=True, names=[LAPTOP], reader=reader)


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture
def server(app):
    with Server(app, LOOPBACK, 0) as running:
        yield running


@pytest.fixture(scope="session")
def launch_browser():
    """Starts a Chromium with further flags. All of them are closed when the tests end."""
    with sync_playwright() as playwright:
        found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
        path = next(found, playwright.chromium.executable_path)
        if not os.path.exists(path) and not os.environ.get("COMPANION_REQUIRE_BROWSER"):
            pytest.skip("The browser tests were skipped: Chromium is not installed.")

        def launch(*flags):
            names = f"MAP {LAPTOP} {LOOPBACK}, MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}"
            quiet = ["--disable-gpu", "--no-proxy-server", f"--host-resolver-rules={names}"]
            return playwright.chromium.launch(executable_path=path, args=[*quiet, *flags])

        expect.set_options(timeout=PATIENCE_MS)
        yield launch


@pytest.fixture(scope="session")
def browser(launch_browser):
    with launch_browser() as running:
        yield running


@pytest.fixture
def new_phone(browser, app, server):
    """Opens the home page on a phone of its own. A script error or a blocked resource fails."""
    contexts, errors = [], []

    def open_page(*, paired=True, laptop=False, **settings):
        address = server.url if laptop else f"http://{LAPTOP}:{server.port}"
        usual = {"viewport": {"width": 320, "height": 640}, "locale": "en-GB", "has_touch": True}
        context = browser.new_context(base_url=address, reduced_motion="reduce", **usual | settings)
        context.set_default_timeout(PATIENCE_MS)
        contexts.append(context)
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on(
            "console", lambda line: "Content Security" in line.text and errors.append(line.text)
        )
        token = app.extensions["companion"].pairing.token
        page.goto(f"/pair/{token}" if paired and not laptop else "/")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not errors
