import re

import numpy as np
import pandas as pd
import pytest

import sim
from sim import analysis
from sim.model.tables import TABLES
from sim.runs.folder import LEAGUE_TABLES
from tests.analysis.examples import ODD_NAMES, RUNS
from tests.places import PROJECT

MANUAL = (PROJECT / "docs" / "results.md").read_text("utf-8")
REFERENCE = (PROJECT / "docs" / "reference" / "tables.md").read_text("utf-8")


def test_names_follow_their_ids_and_nulls_stay_null(example):
    run = example("plain")
    names = run.players.set_index("player_id")["name"]
    goals = run.table("goals", seasons=[2, 7], columns=["season", "scorer_id", "assist2_id"], names=True)
    assert list(goals) == ["season", "scorer_id", "scorer", "assist2_id", "assist2"]
    assert set(goals.season) == {2, 7}
    assert list(goals.scorer) == list(names[goals.scorer_id])
    assert goals.assist2.isna().any()
    assert goals.assist2.isna().equals(goals.assist2_id.isna())
    lines = pd.concat(run.parts("goalie_seasons", names=True))
    assert list(lines["name"]) == list(names[lines.player_id])


def test_one_column_and_numpy_seasons_may_be_chosen(example):
    run = example("plain")
    assert run.table("standings", seasons=np.int32(4), columns="season").season.to_list() == [4] * 8
    assert list(run.table("teams", columns="name")) == ["name"]


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        ("players", {"columns": ["nmae"]}, "did you mean name"),
        ("games", {"columns": ["hom"]}, "did you mean home"),
        ("games", {"seasons": "3"}, "not a season's number"),
        ("games", {"seasons": [1.5]}, "not a season's number"),
        ("games", {"seasons": []}, "none was chosen"),
        ("gaems", {}, "did you mean games"),
    ],
)
def test_a_wrong_choice_is_explained(example, table, options, message):
    with pytest.raises(sim.InputError, match=message):
        example("plain").table(table, **options)


@pytest.mark.parametrize("name", RUNS)
def test_a_run_shows_its_best_team_and_its_tables_in_a_notebook(example, name):
    run = example(name)
    html = run._repr_html_()
    most = run.standings.groupby("team", observed=True).points.mean().max()
    assert f"<td>{most:.{len(run.seasons) > 1:d}f}</td>" in html
    assert ("<code>goals</code>" in html) == (name != "no box scores")
    assert ("a partial run" in html) == (name == "partial")
    assert ODD_NAMES[0] not in html


@pytest.mark.parametrize("table", [*LEAGUE_TABLES, *TABLES])
def test_the_manual_lists_each_tables_columns_in_order(example, table):
    heading, section = re.search(rf"^## `{table}`(.*?)\n(.*?)(?:^##|\Z)", REFERENCE, re.M | re.S).groups()
    cells = re.findall(r"^\| (`.*?) \|", section, re.M)
    assert re.findall(r"`(\w+)`", " ".join(cells)) == list(getattr(example("modern"), table))
    if table in TABLES:
        assert ("box score" in heading) == (TABLES[table].detail in ("goals", "box"))
        assert all(f"`{label}`" in section for column in TABLES[table].columns for label in column.labels)


@pytest.mark.parametrize("name", [name for name in analysis.__all__ if not name.startswith("plot_")])
def test_the_manual_has_every_summary(name):
    assert f"| `{name}` |" in MANUAL
