"""Times a step of a game in the app, from sending the form to having the whole page: `python -m benchmarks.step`.

Every roll is typed in and every decision overruled, so the kernel plays the game again each time, and the chances of
winning are being worked out meanwhile. It fails if one step in twenty takes 150 ms.
"""

import re
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, OpenerDirector, build_opener

import numpy as np

import sim
from benchmarks.app import measure
from sim.kernel.runtime.events import Note
from sim.live.game import begin

LIMIT, STEPS = 0.15, 60
HIS = {"coach": "both", "own": ["dice", "cards"]}


def fill(folder: Path) -> dict[str, str]:
    """Games on the built-in league, each stored at the start of a period."""
    playoff = sim.play_game(visitor="AMB", home="BRI", playoff=True).origin
    engine = playoff.engine()

    def periods(seed: int) -> int:
        engine.season.g["seed"] = seed
        return max(event.value for event in engine.play({}).events if event.what == Note.PERIOD)

    longest = max(range(3000), key=periods)
    sim.season.start(folder / "winter", league="builtin-modern")
    sim.season.play(folder / "winter", games=1000)
    games = {"The first period": begin(replace(playoff, seed=1), None, None, None, folder / "first")}
    games["The third, in a season's game 1,001"] = sim.play_game(folder / "winter", out=folder / "third")
    games["The third, in a season's game 1,001"].step("period").step("period")
    overtime = games[f"Playoff overtime {periods(longest) - 4}"] = begin(
        replace(playoff, seed=longest), None, None, None, folder / "overtime"
    )
    while overtime.scene.period < periods(longest) - 1:
        overtime.step("period")
    return {title: game.take_over(**HIS).folder.name for title, game in games.items()}


def answer(page: str) -> dict[str, str]:
    """The last key or option that the page offers, or else the computer's choice. At the end, a step back."""
    fields = {"form": "go", "stamp": re.findall(r'name="stamp" value="(.*?)"', page)[0]}
    offered = re.findall(r'<button[^>]* name="(key|choice)" value="(\d+)"(?![^>]*disabled)', page)
    return fields | ({"back": "1"} if "Another game" in page else dict(offered[-1:]))


def steps(browser: OpenerDirector, origin: str, name: str) -> list[float]:
    address, times = f"{origin}/play/game?folder={name}", []
    measure(browser, address)
    page = browser.open(address).read().decode()
    for _ in range(STEPS):
        chances = threading.Thread(target=lambda: browser.open(f"{origin}/play/chances?folder={name}").read())
        chances.start()
        time.sleep(0.03)
        start = time.perf_counter()
        page = browser.open(address, urlencode(answer(page)).encode()).read().decode()
        times.append(time.perf_counter() - start)
        chances.join()
    return times


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        games = fill(Path(folder))
        command = [sys.executable, "-m", "sim", "app", folder, "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app:
            try:
                address, browser = app.stdout.readline().split()[-1], build_opener(HTTPCookieProcessor())
                browser.open(address).read()
                times = {title: steps(browser, address.partition("/?")[0], name) for title, name in games.items()}
            finally:
                app.terminate()
    print(f"{'Milliseconds':40}{'Median':>8}{'95%':>8}{'Most':>8}")
    for title, seconds in times.items():
        print(f"{title:40}" + "".join(f"{1000 * figure:8.0f}" for figure in np.percentile(seconds, [50, 95, 100])))
    slow = [title for title, seconds in times.items() if np.percentile(seconds, 95) >= LIMIT]
    sys.exit(f"Over {1000 * LIMIT:.0f} ms: {', '.join(slow)}" if slow else 0)


if __name__ == "__main__":
    main()
