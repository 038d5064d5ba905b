"""Answers the manual's questions about the built-in league again, and rewrites what depends on the answers.

That is the marked parts of docs/sweep-and-tune.md and docs/comparing-rules.md, the outputs of the shootout notebook,
and the shipped shootout chart if it has been deleted. It takes about three minutes.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

PROJECT = Path(__file__).parent.parent
CHART = PROJECT / "configs" / "charts" / "nhl-shootout.toml"
# Each question, the exit status that it should have, and its options.
QUESTIONS = {
    "A chart that converts 32% ± 1, where ★★★ scores at least twice as often as a blank": (
        0,
        "--set rules.shootout=chart --target shootout_conversion=0.32 "
        "--target shootout_odds_shot:3/shootout_odds_shot:0=2.. --free charts.net_approach --free charts.outcome",
    ),
    "5.6 ± 0.15 goals, with 6% ± 0.5 of games going to a shootout": (
        0,
        "--target goals_per_game=5.45..5.75 --target shootout_share=5.5..6.5% "
        "--free rules.goal_split_bonus --free rules.overtime_cards",
    ),
    "6.0 goals, with 23% of games level after regulation": (
        3,
        "--set rules.play_for_the_point=true --target goals_per_game=6.0 --target past_regulation_share=23% "
        "--free rules.goal_split_bonus --free rules.play_for_the_point_cards",
    ),
    "The home bonus at which home teams win 58%": (
        0,
        "--set rules.house=configs/rules/home-ice.py --set house.home_bonus=0 --target home_win_share=58% "
        "--free house.home_bonus",
    ),
}


def hockeysim(words: str, out: Path, status: int = 0) -> tuple[str, float]:
    """What it prints before it names its files, and the CPU seconds that it takes."""
    before = os.times()
    command = [sys.executable, "-m", "sim", *shlex.split(words), "--out", str(out)]
    done = subprocess.run(command, cwd=PROJECT, capture_output=True, encoding="utf-8", check=False)
    if done.returncode != status:
        sys.exit(f"hockeysim {words} ended with {done.returncode}, not {status}:\n{done.stdout}{done.stderr}")
    seconds = sum(os.times()[2:4]) - sum(before[2:4])
    return "\n".join(line for line in done.stdout.splitlines() if str(out) not in line).strip(), seconds


def rewrite(page: str, part: str, text: str) -> None:
    path = PROJECT / "docs" / page
    marked = re.compile(rf"(<!-- {part}, from benchmarks.questions -->\n).*?(<!-- end -->)", re.DOTALL)
    path.write_text(marked.sub(lambda found: f"{found[1]}{text}\n{found[2]}", path.read_text("utf-8")), "utf-8")


def ship_chart(config: Path) -> None:
    lines = [
        "# A shootout chart that converts about 32% in the built-in league, as the NHL does. `hockeysim tune` made it"
    ]
    lines += [
        '# from Gambrill\'s chart. Play it with rules.shootout = "chart". The rolls run from 2 to 12.',
        "format = 1",
    ]
    for table, keys in tomllib.loads(config.read_text("utf-8"))["charts"].items():
        lines += ["", f"[{table}]"]
        for key, row in keys.items():
            lines.append(f"{key if key.isascii() else json.dumps(key, ensure_ascii=False)} = {json.dumps(row)}")
    CHART.write_text("\n".join(lines) + "\n", "utf-8")


def run_again(path: Path) -> None:
    import nbformat  # `make bench` asks the questions too, and has no notebook packages
    from nbclient import NotebookClient

    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=600, record_timing=False).execute(cwd=path.parent)
    nbformat.write(notebook, path)


def main(scratch: Path) -> None:
    hockeysim("run --seasons 1", scratch / "plain")  # so that no compile is timed
    hockeysim("run --seasons 1 --set rules.house=configs/rules/home-ice.py", scratch / "house")
    rows, printed = ["| Question | Answer | Gives | CPU seconds |", "|---|---|---|---|"], []
    for number, (question, (status, options)) in enumerate(QUESTIONS.items()):
        said, seconds = hockeysim(f"tune {options}", scratch / str(number), status)
        found = json.loads((scratch / str(number) / "tuning.json").read_text("utf-8"))
        changes = ", ".join(f"`{name}={value}`" for name, value in found["changes"].items())
        gives = " and ".join(
            f"{t['estimate']:.1%}" if t["estimate"] < 1 else f"{t['estimate']:.2f}" for t in found["targets"]
        )
        rows.append(
            f"| {question} | {'It cannot be had. The nearest is ' * bool(status)}{changes} | {gives} | {seconds:.0f} |"
        )
        printed.append(said.partition("\n\nWhat else changes")[0])
        print(rows[-1], flush=True)
    if not CHART.exists():  # answers often tie, and another would change the games of those who play this one
        ship_chart(scratch / "0" / "tuned.toml")
    rewrite("sweep-and-tune.md", "questions", "\n".join(rows))
    rewrite("sweep-and-tune.md", "not met", f"```text\n{printed[2]}\n```")
    said, _ = hockeysim("compare", scratch / "compare")
    findings = said.split("\n\n")[1]
    rewrite("comparing-rules.md", "shootout", f"```text\n{findings}\n```")
    run_again(PROJECT / "notebooks" / "2-shootout-chart.ipynb")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
