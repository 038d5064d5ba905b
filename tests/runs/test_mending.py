"""Damage to a run is named, and --resume mends it without losing anything else."""

import json
import random
import shutil

import pyarrow.parquet as pq
import pytest

import sim
from sim.files.checksums import BLANK
from sim.model.tables import table_names
from sim.runs.claims import LOCK
from sim.runs.parquet import CHECKSUM_KEY, read_parquet
from tests.places import PROJECT

pytestmark = pytest.mark.usefixtures("without_pictures")

FORMAT_1 = PROJECT / "tests/released/format-1"
OPTIONS = {"league": FORMAT_1 / "league", "seasons": 6, "quiet": True}
VARIANTS = {"variants": {"base": {}, "chart": {"rules": {"shootout": "chart"}}}}
PART = "seasons-000000003-000000004.parquet"


def contents(folder):
    files = (file for file in folder.rglob("*") if file.is_file() and file.name != LOCK and file.suffix != ".json")
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


@pytest.fixture(autouse=True)
def no_plots(monkeypatch):
    """Drawing a comparison's report would take most of these tests' time."""
    monkeypatch.setattr("sim.studies.comparison.result.Comparison.report", lambda comparison: b"")


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """A comparison whose runs have three parts each."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("sim.runs.jobs.GAMES_A_PART", 40)
        folder = sim.compare(out=tmp_path_factory.mktemp("whole"), settings=VARIANTS, **OPTIONS).folder
    assert (folder / "base/games" / PART).exists()
    return folder


@pytest.fixture
def run(whole, tmp_path):
    return shutil.copytree(whole / "base", tmp_path / "run")


@pytest.fixture
def comparison(whole, tmp_path):
    return shutil.copytree(whole, tmp_path / "comparison")


def flip(file, at=None, bit=0):
    content = bytearray(file.read_bytes())
    content[len(content) // 4 if at is None else at] ^= 1 << bit
    file.write_bytes(content)


def empty(file):
    file.write_bytes(b"")


def cut(file):
    file.write_bytes(file.read_bytes()[:-100])


def delete(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink()


@pytest.mark.parametrize(
    ("harm", "name"),
    [
        *((delete, name) for name in ("goals", "games", "players", "players/players.parquet", f"standings/{PART}")),
        *((delete, name) for name in ("league", "league/skaters.csv", "league/schedule.csv", "charts.toml")),
        *((empty, name) for name in (f"games/{PART}", "teams/teams.parquet", "league/goalies.csv")),
        (cut, f"penalties/{PART}"),
        (flip, f"skater_games/{PART}"),
    ],
)
def test_resume_mends_what_is_lost_and_touches_nothing_else(run, harm, name):
    before = contents(run)
    others = {file: (run / file).stat().st_ino for file in before if not file.startswith(name)}
    harm(run / name)
    assert sim.run(out=run, resume=True, **OPTIONS).complete
    assert contents(run) == before
    assert {file: (run / file).stat().st_ino for file in others} == others


def test_a_run_of_the_first_release_is_mended_too(tmp_path):
    stored = shutil.copytree(FORMAT_1 / "stored", tmp_path / "stored")
    delete(stored / "mine/goals")
    delete(stored / "mine/league/skaters.csv")
    empty(next((stored / "base/games").iterdir()))
    (stored / "base/goals/.seasons-000000003-000000004.parquet.tmp").write_text("what a killed run left")
    mended = sim.compare(FORMAT_1 / "config.toml", out=stored, resume=True, quiet=True).runs
    for name, run in sim.load(FORMAT_1 / "stored").runs.items():
        assert mended[name].goals.equals(run.goals) and mended[name].setup.league == run.setup.league
        assert mended[name].games.home_shots.equals(run.games.home_shots)
    assert not list(stored.rglob("*.tmp"))


def test_a_lost_league_is_not_replaced_by_another(run):
    delete(run / "league")
    before = contents(run)
    with pytest.raises(sim.InputError, match="cannot resume"):
        sim.run(out=run, resume=True, **OPTIONS | {"league": "builtin", "settings": {"season.games": 6}})
    assert contents(run) == before


def test_a_lost_table_is_named_on_loading(run):
    delete(run / "goals")
    with pytest.warns(UserWarning, match=r"goals.seasons-0+1-0+2\.parquet is missing, and resume=True writes it again"):
        assert not sim.load(run).complete


@pytest.mark.parametrize("stray", ["seasons-000000002-000000003.parquet", "seasons-000000007-000000008.parquet"])
def test_a_file_from_another_run_is_named_and_kept(run, stray):
    shutil.copy(run / "goals" / PART, run / "goals" / stray)
    before = contents(run)
    with pytest.raises(sim.InputError, match=f"{stray} does not fit"):
        sim.run(out=run, resume=True, **OPTIONS)
    assert contents(run) == before


def test_no_flipped_bit_is_read_as_data(run):
    file = run / "attempts" / PART
    good, dice = file.read_bytes(), random.Random(1)
    note = good.index(CHECKSUM_KEY.encode())
    for at in {*dice.sample(range(len(good)), 200), *range(note, note + len(CHECKSUM_KEY + BLANK) + 4), len(good) - 1}:
        file.write_bytes(good)
        flip(file, at, dice.randrange(8))
        with pytest.raises(sim.InputError, match=f"{PART} is missing or damaged"):
            read_parquet(file, ["season"])


COMMANDS = {
    "load": sim.load,
    "report": sim.report,
    "replay": sim.replay,
    "validate": sim.validate,
    "export": lambda run: sim.export(run, run.parent / "sheets"),
}


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_names_a_damaged_file_even_one_that_it_has_no_use_for(run, command):
    flip(run / "penalties" / PART)
    with pytest.raises(sim.InputError, match=f"penalties.{PART} is missing or damaged.*resume=True"):
        COMMANDS[command](run)


def test_damage_after_loading_is_found_on_reading(run):
    results = sim.load(run)
    flip(run / "games" / PART)
    with pytest.raises(sim.InputError, match=PART):
        results.table("games", columns="season")


@pytest.mark.parametrize("name", ["comparison.parquet", f"chart/goals/{PART}", "base/players/players.parquet"])
def test_a_comparison_is_checked_and_mended(comparison, name):
    good = (comparison / name).read_bytes()
    flip(comparison / name)
    with pytest.raises(sim.InputError, match=name.replace("/", ".")):
        sim.load(comparison)
    sim.compare(out=comparison, settings=VARIANTS, resume=True, **OPTIONS)
    assert (comparison / name).read_bytes() == good


def with_keys(**keys):
    return lambda file: file.write_text(json.dumps(json.loads(file.read_text()) | keys))


@pytest.mark.parametrize(
    "harm",
    [
        *(empty, cut, delete, lambda file: file.write_text("[]"), lambda file: file.write_bytes(b"\xff\x00")),
        *(with_keys(settings={}), with_keys(settings=3), with_keys(tables=[]), with_keys(inputs=7)),
    ],
)
def test_a_damaged_run_json_is_named_and_overwrite_goes_past_it(run, harm):
    harm(run / "run.json")
    before = contents(run)
    for attempt in (lambda: sim.load(run), lambda: sim.run(out=run, resume=True, **OPTIONS)):
        with pytest.raises(sim.InputError, match=r"run\.json is damaged.*overwrite=True"):
            attempt()
    assert contents(run) == before
    assert sim.run(out=run, overwrite=True, **OPTIONS).complete


@pytest.mark.parametrize("harm", [empty, delete])
def test_resume_writes_comparison_json_again_and_keeps_the_runs(comparison, harm):
    harm(comparison / "comparison.json")
    kept = (comparison / "chart/games" / PART).stat().st_ino
    with pytest.raises(sim.InputError, match=r"comparison\.json is damaged.*resume=True"):
        sim.load(comparison)
    assert sim.compare(out=comparison, settings=VARIANTS, resume=True, **OPTIONS).complete
    assert (comparison / "chart/games" / PART).stat().st_ino == kept


def test_overwrite_goes_past_a_variants_damaged_run_json(comparison):
    empty(comparison / "chart/run.json")
    assert sim.compare(out=comparison, settings=VARIANTS, overwrite=True, **OPTIONS).complete


@pytest.mark.parametrize("stored_by", ["0.1.0", "this release"])
@pytest.mark.parametrize("name", ["skaters.csv", "goalies.csv", "teams.csv"])
def test_a_sorted_copy_of_the_league_is_refused(run, name, stored_by):
    if stored_by == "0.1.0":
        run = shutil.copytree(FORMAT_1 / "stored/mine", run.parent / "old")
    header, *rows = (run / "league" / name).read_text(encoding="utf-8").splitlines()
    (run / "league" / name).write_text("\n".join([header, *reversed(rows)]), encoding="utf-8")
    for command in ("validate", "replay", "report", "export"):
        with pytest.raises(sim.InputError, match=f"{name} no longer has the rows"):
            COMMANDS[command](run)


def test_a_copy_of_the_league_that_was_only_saved_again_is_accepted(run):
    file = run / "league/skaters.csv"
    file.write_text(file.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\n")
    assert sim.run(out=run, resume=True, **OPTIONS | {"seasons": 7}).complete


def test_files_with_no_checksum_still_open(run):
    games = sim.load(run).games
    for name in table_names("box"):
        for file in (run / name).glob("*.parquet"):
            pq.write_table(pq.read_table(file).replace_schema_metadata(None), file)
    assert sim.load(run).games.equals(games)
