"""Kills, full disks, Ctrl-C and a lost network."""

import os
import random
import shutil
import signal
import socket
import time
from pathlib import Path

import pytest

from escr_jax.cli import predict, train
from escr_jax.config import MINILM
from escr_jax.formats.hub import find_encoder


@pytest.fixture
def flags(tiny, articles_file):
    keys = {"data": articles_file, "encoder": tiny, "steps": 80, "save_every": 2, "tune": False}
    return ["--config=sentences_mlp", *(f"--config.{k}={v}" for k, v in keys.items())]


def wait_for(process, condition):
    while not condition():
        assert process.poll() is None, process.communicate()[1]
        time.sleep(0.002)


def last_line(done):
    """The message, after nothing but our own progress."""
    *before, message = done.stderr.splitlines()
    assert all(line.startswith(("Training", "Step ", "Resuming")) for line in before), done.stderr
    return message


def test_training_survives_kills_ctrl_c_and_a_full_disk(start, python, flags, tmp_path):
    assert train.main([*flags, f"--workdir={tmp_path / 'unbroken'}"]) == 0
    workdir, generator = tmp_path / "broken", random.Random(0)
    command = ["train.py", *flags, f"--workdir={workdir}"]

    def stop(sign, pattern, delay):
        """Once a new checkpoint folder of this pattern is there."""
        before, process = set(workdir.glob(f"checkpoints/{pattern}")), start(*command)
        wait_for(process, lambda: set(workdir.glob(f"checkpoints/{pattern}")) - before)
        time.sleep(delay)
        process.send_signal(sign)
        return process.communicate()[1], process.returncode

    for pattern, delay in (("*[0-9]", generator.random() / 10), ("*tmp*", 0)):  # tmp: in a save
        assert stop(signal.SIGKILL, pattern, delay)[1] == -signal.SIGKILL
    errors, status = stop(signal.SIGINT, "*[0-9]", generator.random() / 10)
    assert (status, errors.splitlines()[-1][:8], "Traceback" in errors) == (130, "Stopped.", False)

    full = python(*command, limits={"fsize": 4000})
    assert full.returncode == 2
    assert "cannot be written (File too large)" in last_line(full)

    assert train.main(command[1:]) == 0
    unbroken, resumed = (tmp_path / name / "weights.safetensors" for name in ("unbroken", "broken"))
    assert resumed.read_bytes() == unbroken.read_bytes()


def test_a_full_disk_leaves_the_earlier_output(python, trained, articles_file, tmp_path):
    output = tmp_path / "out.json"
    output.write_text("earlier")
    flags = [f"--input={articles_file}", f"--model={trained}", f"--output={output}"]
    done = python("predict.py", *flags, limits={"fsize": 100})
    assert done.returncode == 2
    assert last_line(done).startswith(f"error: {output}: cannot be written")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_standard_output_gives_one_line(python):
    files = [f"--{flag}=examples/articles.jsonl" for flag in ("gold", "pred")]
    with Path("/dev/full").open("w") as full:
        done = python("eval.py", *files, stdout=full)
    assert done.returncode == 2
    assert "No space left" in last_line(done)


@pytest.mark.parametrize("flag", ["--output", "--report", "--cache"])
def test_a_bad_path_is_found_before_the_input_is_read(flag, refused, tmp_path):
    (tmp_path / "file").touch()
    assert "cannot be written" in refused(predict, "--input=absent", f"{flag}={tmp_path}/file/x")


def test_a_changed_weight_is_noticed(trained, articles_file, refused, tmp_path):
    weights = Path(shutil.copytree(trained, tmp_path / "model")) / "weights.safetensors"
    data = weights.read_bytes()
    weights.write_bytes(data[:-1] + bytes([data[-1] ^ 1]))
    message = refused(predict, f"--input={articles_file}", f"--model={weights.parent}")
    assert f"{weights}: missing or damaged (its SHA-256" in message


def test_a_cached_encoder_opens_no_connection(fast, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it tried the network"))
    assert find_encoder(MINILM).folder == fast.checkpoint.folder


def test_a_missing_encoder_without_a_network(python, tmp_path):
    with socket.socket() as closed:  # bound and never listening, so it refuses
        closed.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        hub |= {key: "" for key in os.environ if key.lower().endswith("_proxy")}
        flag = "--input=examples/articles.csv"
        done = python("predict.py", flag, HF_HUB_CACHE=str(tmp_path), **hub)
    assert done.returncode == 2
    assert f"hf download {MINILM.partition('@')[0]}" in last_line(done)
