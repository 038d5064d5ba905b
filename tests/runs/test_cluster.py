"""A real Dask scheduler and workers, on loopback."""

import json
import os
import pickle
import select
import shutil
import socket
import socketserver
import subprocess
import sys
import threading
import time
import zlib
from contextlib import suppress
from importlib import metadata

import pytest
from distributed import Client

import sim
from sim.files.config import read_setup
from sim.model.errors import RunError
from sim.runs.cluster import _packed
from tests.house.shipped import FILES
from tests.places import PROJECT, SAMPLE
from tests.runs.runs import assert_same_tables, parts_in, start, wait_until


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        file = folder / "scheduler.json"
        scheduler = self.dask("scheduler", "--port", "0", "--scheduler-file", file, cwd=folder)
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"), scheduler)
        self.address = json.loads(file.read_text())["address"]

    def dask(self, *arguments, **options):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-m", "dask", *arguments, *local]
        self.processes.append(subprocess.Popen(command, stderr=subprocess.DEVNULL, **options))
        return self.processes[-1]

    def add_workers(self, count, code=PROJECT):
        """With no nanny, a worker that is killed stays dead."""
        options = {"cwd": self.folder, "env": os.environ | {"PYTHONPATH": str(code)}}
        workers = [self.dask("worker", self.address, "--nthreads", "1", "--no-nanny", **options) for _ in range(count)]
        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=120)
        return workers


@pytest.fixture
def cluster(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("cluster"))
    yield started
    for process in started.processes:
        process.kill()
        process.wait()


@pytest.mark.slow
def test_a_workers_death_costs_only_time(cluster, tmp_path):
    local = sim.run(league=SAMPLE, seasons=600, out=tmp_path / "local", quiet=True).folder
    out, (doomed, _) = tmp_path / "spread", cluster.add_workers(2)
    with start(out, 600, "--scheduler", cluster.address) as run:
        wait_until(lambda: parts_in(out) >= 2, run)
        doomed.kill()
        assert parts_in(out) < parts_in(local)
        said = run.stderr.read()
    assert run.returncode == 0, said
    assert_same_tables(out, local)


def test_house_rules_go_to_workers_that_do_not_have_their_files(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = {"league": SAMPLE, "seasons": 2, "quiet": True}
    options["settings"] = {"rules.house": [os.path.relpath(shutil.copy(file, tmp_path)) for file in FILES]}
    local = sim.run(out="local", **options)
    cluster.add_workers(1)
    assert_same_tables(sim.run(out="spread", scheduler=cluster.address, **options).folder, local.folder)
    assert local.house_events["count"].sum() > 0

    swept = sim.sweep(vary={"house.home_bonus": [3, 0]}, out="swept", scheduler=cluster.address, **options)
    counted = local.house_events.query("event == 'soft_calls'")["count"].sum() / (local.games.playoff_round == 0).sum()
    assert swept.table.query("metric == 'events_per_game:soft_calls'")["mean"].iloc[0] == counted > 0


@pytest.mark.slow
def test_losing_the_scheduler_keeps_what_was_played(cluster, tmp_path):
    cluster.add_workers(1)
    with start(tmp_path, 100_000, "--scheduler", cluster.address) as run:
        wait_until(lambda: parts_in(tmp_path) >= 2, run)
        cluster.processes[0].kill()
        said = run.stderr.read()
    assert run.returncode == 1 and "Traceback" not in said
    assert "scheduler was lost" in said and "--resume" in said
    with pytest.warns(UserWarning, match="partial"):
        assert sim.load(tmp_path).seasons


def changed_copy(folder, file, change):
    """Of hockeysim, for a worker to run."""
    shutil.copytree(PROJECT / "sim", folder / "sim", ignore=shutil.ignore_patterns("__pycache__"))
    text = (folder / file).read_text(encoding="utf-8")
    assert change(text) != text
    (folder / file).write_text(change(text), encoding="utf-8")
    return folder


def test_a_worker_with_another_engine_is_refused(cluster, tmp_path):
    later = changed_copy(tmp_path / "code", "sim/runs/identity.py", lambda text: text.replace("rules-1", "rules-2"))
    cluster.add_workers(1, code=later)
    with pytest.raises(sim.InputError, match=r"worker tcp://.* has engine rules-2"):
        sim.run(league=SAMPLE, out=tmp_path / "run", scheduler=cluster.address)
    assert not (tmp_path / "run").exists()


@pytest.mark.slow
def test_a_worker_is_judged_by_its_games_and_not_by_its_source(cluster, tmp_path, monkeypatch):
    """This worker's overtime is always of eight cards, which is the default."""
    deaf = """
_pack = pack
def pack(setup):
    table = _pack(setup)
    table[0]["rules"]["overtime_cards"] = 8
    return table
"""
    monkeypatch.setenv("HOCKEYSIM_INTERPRET", "1")  # or the worker would compile its own kernel
    cluster.add_workers(
        1, code=changed_copy(tmp_path / "code", "sim/kernel/packing/league.py", lambda text: text + deaf)
    )
    options = {"league": PROJECT / "tests/released/format-1/league", "seasons": 1, "scheduler": cluster.address}
    assert sim.run(out=tmp_path / "usual", quiet=True, **options).complete
    with pytest.raises(RunError, match=r"worker tcp://.* does not play the same games"):
        sim.run(out=tmp_path / "other", quiet=True, settings={"rules.overtime_cards": 0, "seed": 2}, **options)
    assert not parts_in(tmp_path / "other")


def test_another_version_of_dask_is_named(cluster, tmp_path):
    about = tmp_path / "distributed-2020.1.0.dist-info"
    about.mkdir()
    (about / "METADATA").write_text("Name: distributed\nVersion: 2020.1.0\n")
    (about / "entry_points.txt").write_text(metadata.distribution("distributed").read_text("entry_points.txt"))
    cluster.add_workers(1, code=tmp_path)
    with pytest.raises(sim.InputError, match=r"worker tcp://.* has Dask 2020\.1\.0 and this machine has"):
        sim.run(league=SAMPLE, out=tmp_path / "run", scheduler=cluster.address)
    assert not (tmp_path / "run").exists()


def test_a_setup_is_sent_with_no_path_of_this_systems_kind():
    setup = read_setup(PROJECT / "tests/released/format-1/config.toml")
    sent = zlib.decompress(_packed(setup))
    assert b"PosixPath" not in sent and b"WindowsPath" not in sent
    assert pickle.loads(sent)[0] == setup


class SlowLink(socketserver.BaseRequestHandler):
    """Passes bytes to the scheduler at once, and back at 100 kB a second."""

    def handle(self):
        with socket.create_connection(self.server.scheduler) as scheduler, suppress(OSError):
            while True:
                for source in select.select([self.request, scheduler], [], [])[0]:
                    if not (chunk := source.recv(10_000)):
                        return
                    (self.request if source is scheduler else scheduler).sendall(chunk)
                    time.sleep(len(chunk) / 100_000 * (source is scheduler))


@pytest.mark.slow
def test_a_part_may_take_long_to_download(cluster, tmp_path):
    cluster.add_workers(1)
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), SlowLink) as link:
        link.scheduler, link.daemon_threads = ("127.0.0.1", int(cluster.address.rpartition(":")[2])), True
        threading.Thread(target=link.serve_forever, daemon=True).start()
        address = f"tcp://127.0.0.1:{link.server_address[1]}"
        run = sim.run(league=SAMPLE, seasons=8, out=tmp_path, scheduler=address, quiet=True)
        link.shutdown()
    assert run.complete and sum(file.stat().st_size for file in tmp_path.rglob("seasons-*")) > 600_000  # six seconds


def test_an_unreachable_scheduler_is_refused(tmp_path):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(sim.InputError, match=f"no Dask scheduler answers at {address}"):
            sim.run(league=SAMPLE, out=tmp_path / "run", scheduler=address)
    assert not (tmp_path / "run").exists()
