"""Whatever happens to a season's folder, its book loses nothing, and the rest is written again from it."""

import hashlib
import json
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import sim
from sim.kernel.simulator import Simulator
from sim.season.migration import RESULTS
from tests.released.pinned import STORED, assert_as_released
from tests.season.leagues import contents, score, tables

GAMES = "games/seasons-000000001-000000001.parquet"


def sort_rows(file):
    head, *rows = file.read_text(encoding="utf-8-sig").splitlines()
    file.write_text("\n".join([head, *sorted(rows, reverse=True)]), encoding="utf-8")


def edit(file, old, new):
    file.write_text(file.read_text(encoding="utf-8-sig").replace(old, new), encoding="utf-8")


def test_a_step_that_is_killed_at_any_point_leaves_it_as_before_or_after(season, halfway, tmp_path, monkeypatch):
    """The folder is copied as it stands at each renaming, which is what a kill there would leave."""
    real, copies = Path.replace, []

    def replace(source, target):
        copies.append(shutil.copytree(season, tmp_path / f"killed-{len(copies)}"))
        return real(source, target)

    with monkeypatch.context() as patched:
        patched.setattr(Path, "replace", replace)
        sim.season.play(season, games=3)
    assert {len(sim.load(copy).games) for copy in copies[::2]} == {24, 27} and len(copies) > 15
    assert all(tables(copy) in (tables(halfway), tables(season)) for copy in copies[::2])
    assert sim.season.play(copies[-1], games=1).games.game.tolist() == [28]
    assert not list(copies[-1].glob(".hockeysim-drafts-*"))


def test_a_damaged_table_is_written_again_and_an_error_changes_nothing(season, halfway):
    (season / GAMES).write_bytes(b"PAR1")
    assert len(sim.load(season).games) == 24 and tables(season) == tables(halfway)
    (season / GAMES).unlink()
    (season / GAMES).mkdir()
    before = contents(season)
    with pytest.raises(sim.InputError, match="is a folder"):
        sim.season.enter(season, score(1, 0))
    assert contents(season) == before
    (season / GAMES).rmdir()
    assert sim.season.enter(season, score(1, 0)).games.game.tolist() == [25] and len(sim.load(season).games) == 25


def test_an_old_file_never_beats_a_newer_one(season, halfway):
    sim.season.play(season, games=3)
    newer = tables(season)
    shutil.copytree(halfway, season, dirs_exist_ok=True)
    with zipfile.ZipFile(season / ".hockeysim-step.zip", "w") as archive:
        for name in ("season.json", GAMES):
            archive.write(halfway / name, name)
    assert len(sim.load(season).games) == 27 and tables(season) == newer


def test_a_book_with_a_file_lost_edited_or_from_another_copy_is_refused_with_a_way_on(season, halfway, tmp_path):
    other = shutil.copytree(halfway, tmp_path / "other")
    for folder, goals in ((season, 1), (other, 2)):
        for _ in range(2):
            sim.season.enter(folder, score(goals, 0))
    last = season / "book/000004.json"
    for spoil, message in (
        (lambda: edit(last, '"game":26', '"game":27'), "missing, damaged or edited"),
        (lambda: shutil.copy(other / "book/000004.json", last), "from another copy"),
        (last.unlink, "missing, damaged or edited"),
    ):
        spoil()
        with pytest.raises(sim.InputError, match=f"000004.json is {message}.*move it, any later file in book and sea"):
            sim.season.play(season, games=1)
    (season / "season.json").unlink()
    assert len(sim.load(season).games) == 25


@pytest.mark.filterwarnings("error:of what was edited")
def test_its_league_may_be_sorted_lost_or_have_a_name_mended(season, halfway, tmp_path):
    other = shutil.copytree(halfway, tmp_path / "other")
    sort_rows(season / "league/goalies.csv")
    edit(season / "league/teams.csv", sim.load(season).teams.name[0], "Mended")
    (season / "charts.toml").unlink()
    sim.season.play(other, games=6)
    assert "Mended" in str(sim.season.play(season, games=6))
    assert {name for name, table in tables(season).items() if table != tables(other)[name]} == {"teams"}
    edit(season / "league/goalies.csv", "FACEOFF*", "GOAL")
    with pytest.warns(UserWarning, match="goalies.csv.*only names count"):
        played = sim.season.play(season, games=6).games
    assert played.equals(sim.season.play(other, games=6).games)


def test_steps_at_the_same_time_wait_their_turn(season):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda game: sim.season.enter(season, score(game, 0, game=game)), range(25, 29)))
    assert sim.load(season).games.visitor_goals.tail(4).tolist() == [25, 26, 27, 28]


class TestASeasonOfFormat1:
    @pytest.fixture
    def old(self, tmp_path):
        return shutil.copytree(STORED / "season", tmp_path / "season")

    def test_looking_at_it_changes_nothing_even_with_an_old_step_put_back(self, old):
        with zipfile.ZipFile(old / ".hockeysim-step.zip", "w") as archive:
            archive.writestr(GAMES, "older")
        before = contents(old)
        assert_as_released("season", sim.load(old))
        assert sim.season.log(old).table.kind.tolist() == ["start", "play", "enter", "move", "play"]
        assert sim.season.fixtures(old).table.game.tolist() == list(range(5, 13))
        assert contents(old) == before

    def test_a_step_that_was_killed_half_way_is_finished(self, old):
        with zipfile.ZipFile(old / ".hockeysim-step.zip", "w") as archive:
            for name in (GAMES, "season.json"):
                archive.write(old / name, name)
                (old / name).unlink()
        assert_as_released("season", sim.load(old))

    def test_it_becomes_a_book_even_with_its_goalies_sorted(self, old):
        sort_rows(old / "league/goalies.csv")
        sim.season.play(old, to_end=True, trust_rules=True)
        assert_as_released("season, to the end", sim.load(old))
        assert json.loads((old / "season.json").read_text()) == {"format": 2, "pages": 2}
        shutil.copy(STORED / "season/season.json", old)
        sim.season.undo(old)
        assert_as_released("season", sim.load(old))

    def test_an_older_journal_does_not_replace_newer_tables(self, old):
        edit(old / "season.json", '"today": {"game": 4', '"today": {"game": 3')
        with pytest.raises(sim.InputError, match="may be an old copy"):
            sim.season.undo(old, trust_rules=True)

    def test_it_is_refused_if_its_games_no_longer_come_out(self, old):
        edit(old / "league/goalies.csv", "FACEOFF", "GOAL")
        edit(old / "league/goalies.csv", "GOAL*", "GOAL")
        with pytest.raises(sim.InputError, match="no longer come out as they were played"):
            sim.season.play(old, games=1, trust_rules=True)
        assert not (old / "book").exists()

    def test_one_that_is_in_the_playoffs_goes_on_as_a_run_does(self, league, tmp_path):
        """Its journal and its tables are made here, from a run's first 50 games."""
        folder, whole = tmp_path / "season", sim.run(league=league, seasons=1, out=tmp_path / "run", quiet=True)
        sim.season.start(folder, league=league)
        sim.season.play(folder, games=50)
        shutil.rmtree(folder / "book")
        rows, steps = Simulator(whole.setup).stop_after(50).play(1, 1), [{"step": "play", "to": 50}]
        results = b"".join(rows[table][name].tobytes() for table, names in RESULTS.items() for name in names)
        digests = {"checksum": json.dumps(steps).encode(), "results": results}
        journal = {key: hashlib.sha256(content).hexdigest()[:16] for key, content in digests.items()}
        journal |= {"format": 1, "mine": [], "steps": steps, "today": {"game": 50}}
        (folder / "season.json").write_text(json.dumps(journal))
        assert sim.season.fixtures(folder).table.game[0] == 51
        sim.season.play(folder, to_end=True)
        assert sim.load(folder).skater_games.equals(whole.skater_games)
