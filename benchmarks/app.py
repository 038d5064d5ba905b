"""Times each page of the app that needs no games, on the built-in league: `python -m benchmarks.app`.

A page that has tables to read or plots to draw answers at once, and fills itself in. So there are three figures: its
first answer, the wait until it is whole, and the median of its later answers. It fails if an answer takes 300 ms.
"""

import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.request import HTTPCookieProcessor, OpenerDirector, build_opener

import sim

LIMIT, TIMES = 0.3, 9
RUN = "folder=results/run"
PAGES = (
    *("/", "/rules/charts", "/rules/charts?chart=split_deck", "/rules/ask", "/rules/sweep", "/rules/saved"),
    "/rules/result?folder=results/chart",
    *("/seasons", f"/seasons/run?{RUN}", *(f"/seasons/run?{RUN}&part={it}" for it in ("Leaders", "Goals", "Games"))),
    *(f"/seasons/team?{RUN}&team=AMB", "/seasons/series"),
    *("/cards", "/cards/league?folder=league", "/cards/card?folder=league&card=0", "/folder"),
    *("/play", "/play?season=winter&game=1001", "/play/rule?rule=6.1"),
    *("/league", "/league/draft", "/league/game?folder=winter&game=1001"),
    *(f"/league/{page}?folder=winter" for page in ("season", "fixtures", "lines", "trade", "office")),
)


def fill(folder: Path) -> None:
    sim.init(folder)
    sim.run(seasons=100, out=folder / "results/run", quiet=True)
    sim.compare(seasons=20, out=folder / "results/chart", quiet=True)
    sim.season.start(folder / "winter", mine="AMB")
    sim.season.play(folder / "winter", games=1000)


def fetch(browser: OpenerDirector, address: str) -> tuple[float, bool]:
    """How long the answer took, and whether the page is whole."""
    start = time.perf_counter()
    with browser.open(address) as answer:
        page = answer.read().decode()
    return time.perf_counter() - start, not re.search('class="outcome"[^>]* data-poll', page)


def measure(browser: OpenerDirector, address: str) -> tuple[float, float, float]:
    start = time.perf_counter()
    first, is_whole = fetch(browser, address)
    while not is_whole:
        time.sleep(0.1)
        _, is_whole = fetch(browser, address)
    whole = time.perf_counter() - start
    return first, whole, statistics.median(fetch(browser, address)[0] for _ in range(TIMES))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder))
        command = [sys.executable, "-m", "sim", "app", folder, "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app:
            try:
                address, browser = app.stdout.readline().split()[-1], build_opener(HTTPCookieProcessor())
                times = {"/?token=": measure(browser, address)}
                times |= {page: measure(browser, address.partition("/?")[0] + page) for page in PAGES}
            finally:
                app.terminate()
    print(f"{'Milliseconds':56}{'First':>7}{'Whole':>7}{'Later':>7}")
    for page, figures in times.items():
        print(f"{page:56}" + "".join(f"{1000 * seconds:7.0f}" for seconds in figures))
    slow = [page for page, (first, _, later) in times.items() if max(first, later) >= LIMIT]
    sys.exit(f"Over {1000 * LIMIT:.0f} ms: {', '.join(slow)}" if slow else 0)


if __name__ == "__main__":
    main()
