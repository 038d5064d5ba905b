"""A real Dask scheduler and workers, on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys

import pytest
from distributed import Client

import sim
from tests.batch.runs import assert_same_tables, parts_in, start, wait_until
from tests.places import PROJECT, SAMPLE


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


def test_a_worker_with_another_engine_is_refused(cluster, tmp_path):
    shutil.copytree(PROJECT / "sim", tmp_path / "code/sim", ignore=shutil.ignore_patterns("__pycache__"))
    with (tmp_path / "code/sim/kernel/game/shots.py").open("a") as file:
        file.write("# another kernel\n")
    cluster.add_workers(1, code=tmp_path / "code")
    with pytest.raises(sim.InputError, match=r"worker tcp://.* has engine"):
        sim.run(league=SAMPLE, out=tmp_path / "run", scheduler=cluster.address)
    assert not (tmp_path / "run").exists()


def test_an_unreachable_scheduler_is_refused(tmp_path):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(sim.InputError, match=f"no Dask scheduler answers at {address}"):
            sim.run(league=SAMPLE, out=tmp_path / "run", scheduler=address)
    assert not (tmp_path / "run").exists()
