"""One app for a module, started as a user starts it, on a folder that has the small sample league."""

import pytest
from playwright.sync_api import expect

from tests.app.running import App, with_sample_league


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with App(with_sample_league(tmp_path_factory.mktemp("app") / "mine")) as running:
        yield running


@pytest.fixture(scope="module")
def watched_tab(app, browser):
    """With a list of its script errors, refusals by the page's policy, calls elsewhere and failures of the app."""
    context, faults = browser.new_context(base_url=app.origin), []
    context.set_default_timeout(120_000)  # the first games may wait for a compile
    expect.set_options(timeout=120_000)
    tab = context.new_page()
    tab.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    tab.on("dialog", lambda dialog: (faults.append(f"dialog: {dialog.message}"), dialog.dismiss()))
    tab.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    tab.on("request", lambda request: request.url.startswith((app.origin, "data:")) or faults.append(request.url))
    tab.on("response", lambda response: response.status >= 500 and faults.append(response.url))
    yield tab, faults
    expect.set_options(timeout=5000)


@pytest.fixture
def tab(app, watched_tab):
    """It is let in already: `tab.goto("/")`. Any fault of `watched_tab` fails the test."""
    tab, faults = watched_tab
    faults.clear()
    tab.context.add_cookies([dict(zip(("name", "value"), app.cookie.split("="), strict=True), url=app.origin)])
    yield tab
    tab.goto("about:blank")  # or it would go on asking after its work
    assert not faults
