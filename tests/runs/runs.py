"""Starting real runs, and comparing what they leave."""

import json
import subprocess
import time

import pyarrow.dataset

from sim.model.tables import table_names
from tests.places import COMMAND, SAMPLE


def arguments(out, seasons, *more):
    return ["run", "--league", str(SAMPLE), "--seasons", str(seasons), "--out", str(out), *map(str, more)]


def start(out, seasons, *more, **options):
    command = [*COMMAND, *arguments(out, seasons, *more)]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, encoding="utf-8", **options)


def wait_until(happened, process):
    deadline = time.monotonic() + 200
    while not happened():
        assert process.poll() is None, process.stderr and process.stderr.read()
        assert time.monotonic() < deadline
        time.sleep(0.001)


def parts_in(out, table="games"):
    return len(list((out / table).glob("*.parquet")))


def is_complete(out):
    return json.loads((out / "run.json").read_text())["complete"]


def assert_same_tables(one, other):
    detail = json.loads((one / "run.json").read_text())["settings"]["detail"]
    for name in ("teams", "players", *table_names(detail)):
        ours, theirs = (pyarrow.dataset.dataset(folder / name).to_table() for folder in (one, other))
        assert ours.num_rows > 0 or name == "house_events"  # only house rules have events
        assert ours.equals(theirs) or ours.to_pandas().equals(theirs.to_pandas()), name  # the first is quicker
