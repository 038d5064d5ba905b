import shutil
import subprocess
import sys

from tests.analysis.examples import compared
from tests.places import hockeysim


def test_report_writes_one_season_and_explains_a_missing_one(example, tmp_path):
    run = shutil.copytree(example("no box scores").folder, tmp_path / "run")
    done = hockeysim("report", run, "--season", 3)
    assert (done.returncode, done.stderr) == (0, "")
    assert str(run / "report.html") in done.stdout
    done = hockeysim("report", run, "--season", 0)
    assert done.returncode == 2
    assert "no season 0; it has 20 seasons" in done.stderr
    assert "Season 3 of 20" in (run / "report.html").read_text("utf-8")


def test_a_comparisons_report_needs_no_matplotlib(tmp_path):
    compared(tmp_path, {"base": {}, "chart": {"rules": {"shootout": "chart"}}}, seasons=2)
    (tmp_path / "report.html").unlink(missing_ok=True)
    code = "import sys; sys.modules['matplotlib'] = None; import sim.cli; sim.cli.main()"
    assert subprocess.run([sys.executable, "-c", code, "report", tmp_path]).returncode == 0
    assert "against base" in (tmp_path / "report.html").read_text("utf-8")
    done = hockeysim("report", tmp_path, "--season", 1)
    assert done.returncode == 2
    assert str(tmp_path / "base") in done.stderr
