"""One app for a module, started as a user starts it, on a folder that has the small sample league."""

import pytest

from tests.app.running import App, with_sample_league


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with App(with_sample_league(tmp_path_factory.mktemp("app") / "mine")) as running:
        yield running


@pytest.fixture
def tab(app, browser):
    """On the app's first page. A script error, a refusal by the page's policy or a call elsewhere fails the test."""
    context, faults = browser.new_context(base_url=app.origin), []
    context.set_default_timeout(120_000)  # the first games may wait for a compile
    tab = context.new_page()
    tab.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    tab.on("dialog", lambda dialog: (faults.append(f"dialog: {dialog.message}"), dialog.dismiss()))
    tab.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    tab.on("request", lambda request: request.url.startswith((app.origin, "data:")) or faults.append(request.url))
    tab.on("response", lambda response: response.status >= 500 and faults.append(response.url))
    tab.goto(app.address)
    yield tab
    context.close()
    assert not faults
