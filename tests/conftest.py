"""Fixtures that tests in several folders use."""

import gc
import os
import shutil
import textwrap

import pytest

from tests.analysis import examples

gc.set_threshold(200_000, 20, 20)  # searching pandas', matplotlib's and pytest's objects for garbage is slow

# Few tests, but long ones. Begun last, each would leave the other core idle.
LONGEST = ("test_bounds.py", "test_independent_checks.py", "test_real_seasons.py", "test_notebooks.py")

# With these, CI would pass its fifteen minutes. `make test-all` has them.
ON_REQUEST = (
    "test_a_season_comes_out_as_it_did[2025-26 as written]",
    "test_a_season_comes_out_as_it_did[1985-86]",
    "test_the_audit_passes[options]",
    "test_it_runs_in_a_fresh_clone_without_a_warning[1-goal-rates]",
    "test_it_runs_in_a_fresh_clone_without_a_warning[2-shootout-chart]",
    "test_it_runs_in_a_fresh_clone_without_a_warning[3-fatigue-and-injuries]",
    "test_the_built_in_league_keeps_its_scoring_under_modern_toml",
    "test_a_workers_death_costs_only_time",
    "test_a_part_may_take_long_to_download",
    "test_stopped_and_killed_at_several_moments_it_resumes_to_the_same_table",
    "test_a_report_has_what_its_run_has[128 teams-sections7-has7-lacks7]",
    "test_any_cell_of_a_league",
    "test_a_stored_runs_game_by_its_defaults_and_typed_in_roll_by_roll[modern]",
    "test_a_stored_runs_game_by_its_defaults_and_typed_in_roll_by_roll[rule files]",
)


def pytest_collection_modifyitems(items):
    for item in items:
        if item.name in ON_REQUEST and not os.environ.get("HOCKEYSIM_ALL_TESTS"):
            item.add_marker(pytest.mark.skip(reason="it is slow; `make test-all` runs it"))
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
