"""Fixtures that tests in several folders use."""

import gc
import shutil
import textwrap

import pytest

from sim.kernel.runtime import child
from tests.analysis import examples

gc.set_threshold(200_000, 20, 20)  # searching pandas', matplotlib's and pytest's objects for garbage is slow
child.IDLE_SECONDS = 900  # or the compiler would start again for most rule files

# Few tests, but long ones. Begun last, each would leave the other core idle.
LONGEST = ("test_bounds.py", "test_hard_cases.py", "test_real_seasons.py", "test_notebooks.py")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name not in LONGEST)


@pytest.fixture(scope="module")
def browser():
    """Chromium. It lasts one module only, since playwright's event loop would get in the way of other tests'."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("there is no chromium on the PATH to test pages in")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def page(browser):
    """An offline tab: `page.goto(path.as_uri())`. A script error, a dialog or a call to the network fails the test."""
    context, faults = browser.new_context(offline=True), []
    tab = context.new_page()
    tab.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    tab.on("dialog", lambda dialog: (faults.append(f"dialog: {dialog.message}"), dialog.dismiss()))
    tab.on("request", lambda request: request.url.startswith(("file:", "data:")) or faults.append(request.url))
    yield tab
    context.close()
    assert not faults


@pytest.fixture(scope="session")
def example(tmp_path_factory):
    """`example("ties")` opens one of tests.analysis.examples' runs, which is played the first time it is asked for."""
    folder = tmp_path_factory.mktemp("examples")
    return lambda name: examples.opened(name, folder)


@pytest.fixture
def write(tmp_path):
    """Saves a rule file, and gives its path."""

    def write(text, name="mine.py"):
        (tmp_path / name).write_text("from sim.house import *\n" + textwrap.dedent(text).lstrip("\n"))
        return str(tmp_path / name)

    return write


@pytest.fixture
def interpreted(monkeypatch):
    monkeypatch.setenv("HOCKEYSIM_INTERPRET", "1")


@pytest.fixture
def without_the_compiler(interpreted, monkeypatch):
    """For scripted games. Checking a file's types takes a second, and the hostile rules have every point checked."""
    monkeypatch.setattr("sim.kernel.house.binding.Bound.check_types", lambda bound: None)


@pytest.fixture(scope="module")
def without_pictures():
    """For tests that write pages and never look at them. Each plot is made, but laying it out takes far longer."""
    from sim.display import plots

    def as_svg(plot):
        return plot.draw(ax=plots.Figure().subplots()).get_title("left"), "data:,"

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(plots, "as_svg", as_svg)
        yield
