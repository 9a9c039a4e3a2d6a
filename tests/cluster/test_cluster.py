"""These tests run a scheduler and two workers on loopback, each in a separate folder."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from distributed import Client

from escr_jax.cli import predict
from escr_jax.cluster import connection
from escr_jax.formats.model_folder import BUNDLED

QUIET = ("--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0")


@contextmanager
def dask(folder, *arguments, **environment):
    folder.mkdir()
    command = [sys.executable, "-m", "dask", *arguments, *QUIET]
    env = os.environ | {"TMPDIR": str(folder)} | environment
    with (folder / "log").open("w") as log:
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def until(condition):
    end = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < end
        time.sleep(0.05)
    return found


@contextmanager
def scheduler(folder):
    file = folder / "address.json"
    with dask(folder, "scheduler", "--port=0", f"--scheduler-file={file}") as process:
        until(lambda: file.exists() and file.read_text().endswith("}"))
        yield json.loads(file.read_text())["address"], process


@contextmanager
def worker(address, folder, memory=0, **environment):
    """Starts a worker and waits until it has joined. On exit, waits until it has left."""
    options = "--no-nanny", "--nthreads=1", f"--memory-limit={memory}", f"--name={folder.name}"
    with Client(address, set_as_default=False) as client:

        def worker_address():
            workers = client.scheduler_info(n_workers=-1)["workers"]
            return next((a for a in workers if workers[a]["name"] == folder.name), None)

        with dask(folder, "worker", address, *options, **environment) as process:
            yield until(worker_address), process
        until(lambda: not worker_address())


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with scheduler(folder / "scheduler") as (address, _), worker(address, folder / "first"):
        yield address


@pytest.fixture
def predicted(root, tmp_path):
    def run(*flags):
        output = tmp_path / "events.json"
        assert (
            predict.main([f"--input={root}/examples/news.csv", f"--output={output}", *flags]) == 0
        )
        return output.read_text(encoding="utf-8")

    return run


def test_two_workers_give_the_local_results_even_if_one_is_killed(cluster, predicted, tmp_path):
    remote = f"--scheduler={cluster}"
    with worker(cluster, tmp_path / "second") as (second, process):
        for more in (["--limit=4", "--threshold=0.5"], ["--limit=8"]):
            here = predicted(f"--store={tmp_path}/here.db", *more)
            assert predicted(remote, f"--store={tmp_path}/there.db", *more) == here

        with Client(cluster, set_as_default=False) as client, ThreadPoolExecutor() as pool:

            def kill():
                until(lambda: any(key.startswith("read") for key in client.processing()[second]))
                process.kill()

            killed = pool.submit(kill)
            assert predicted(remote, "--part_size=9000") == predicted("--part_size=9000")
            killed.result()


def test_a_worker_with_other_code_or_another_model(cluster, root, refused, tmp_path):
    other = shutil.copytree(root / "escr_jax", tmp_path / "other" / "escr_jax")
    manifest = other / "weights" / "news" / "model.json"
    manifest.write_text(manifest.read_text().replace('"candidates": 3', '"candidates": 4'))
    flags = f"--input={root}/examples/news.csv", f"--scheduler={cluster}"
    with worker(cluster, tmp_path / "third", PYTHONPATH=str(other.parent)) as (third, _):
        assert f"worker {third}: it has another version of the model" in refused(predict, *flags)
        shutil.rmtree(other / "weights" / "fast")
        assert f"worker {third}: it cannot open the model" in refused(predict, *flags)
    shutil.copytree(BUNDLED, other / "weights", dirs_exist_ok=True)
    (other / "errors.py").write_text((other / "errors.py").read_text() + "\n")
    with worker(cluster, tmp_path / "fourth", PYTHONPATH=str(other.parent)):
        assert "another version of escr-jax" in refused(predict, *flags)
    shutil.rmtree(other / "cluster")
    with worker(cluster, tmp_path / "fifth", PYTHONPATH=str(other.parent)):
        assert "it cannot run our code" in refused(predict, *flags)


def test_a_paused_worker_and_a_restart(root, refused, tmp_path, monkeypatch):
    monkeypatch.setattr(connection, "_SECONDS_PAUSED", 1)
    with (
        scheduler(tmp_path / "scheduler") as (address, _),
        worker(address, tmp_path / "small", memory="50MB"),
    ):
        flags = f"--input={root}/examples/news.csv", f"--scheduler={address}", "--limit=1"
        assert "Dask has paused every worker" in refused(predict, *flags)

        monkeypatch.setattr(connection, "_SECONDS_PAUSED", 120)
        with Client(address, set_as_default=False) as client, ThreadPoolExecutor() as pool:

            def tasks():
                return client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))

            def restart():
                until(lambda: tasks() == 2)
                client.restart(wait_for_workers=False)

            until(lambda: not tasks())
            restarted = pool.submit(restart)
            assert "the cluster was restarted" in refused(predict, *flags)
            restarted.result()


def test_no_scheduler(root, refused, monkeypatch):
    monkeypatch.setattr(connection, "_SECONDS_TO_CONNECT", 1)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{deaf.getsockname()[1]}", "tcp://127.0.0.1:port"):
            flags = f"--input={root}/examples/news.csv", f"--scheduler={address}"
            assert "no Dask scheduler answers there" in refused(predict, *flags)


def test_a_scheduler_that_goes_away(root, start, tmp_path):
    with scheduler(tmp_path / "scheduler") as (address, process):
        run = start("predict.py", f"--input={root}/examples/news.csv", f"--scheduler={address}")
        assert "has no worker" in run.stderr.readline()
        process.kill()
        error = run.communicate(timeout=120)[1]
    assert run.returncode == 2
    assert error.splitlines() == [
        f"error: --scheduler={address}: the scheduler has gone. Start it, and try again."
    ]
