"""These tests check how commands survive a kill, a full disk, Ctrl-C and a lost network."""

import os
import random
import shutil
import signal
import socket
import tempfile
import time
from contextlib import closing
from pathlib import Path

import jax
import numpy as np
import pytest

from escr_jax.cli import predict, train
from escr_jax.cli.command import run
from escr_jax.config import MINILM
from escr_jax.formats.hub import find_encoder
from escr_jax.nn.checkpoints import Checkpoints


@pytest.fixture
def flags(tiny, articles_file):
    keys = {"data": articles_file, "encoder": tiny, "steps": 80, "save_every": 2, "tune": False}
    return ["--config=sentences_mlp", *(f"--config.{k}={v}" for k, v in keys.items())]


def wait_for(process, condition):
    while not condition():
        assert process.poll() is None, process.communicate()[1]
        time.sleep(0.002)


def last_line(done):
    """Returns the error message, and checks that only progress lines come before it."""
    *before, message = done.stderr.splitlines()
    assert all(line.startswith(("Training", "Step ", "Resuming")) for line in before), done.stderr
    return message


def test_training_survives_kills_ctrl_c_and_a_full_disk(start, python, flags, tmp_path):
    assert train.main([*flags, f"--workdir={tmp_path / 'unbroken'}"]) == 0
    workdir, generator = tmp_path / "broken", random.Random(0)
    command = ["train.py", *flags, f"--workdir={workdir}"]

    def stop(sign, pattern, delay):
        """Waits for a new checkpoint folder that matches the pattern, and then signals the run."""
        before, process = set(workdir.glob(f"checkpoints/{pattern}")), start(*command)
        wait_for(process, lambda: set(workdir.glob(f"checkpoints/{pattern}")) - before)
        time.sleep(delay)
        process.send_signal(sign)
        return process.communicate()[1], process.returncode

    for pattern, delay in (("*[0-9]", generator.random() / 10), ("*tmp*", 0)):  # "tmp" is mid-save.
        assert stop(signal.SIGKILL, pattern, delay)[1] == -signal.SIGKILL
    errors, status = stop(signal.SIGINT, "*[0-9]", generator.random() / 10)
    assert (status, errors.splitlines()[-1][:8], "Traceback" in errors) == (130, "Stopped.", False)

    full = python(*command, limits={"fsize": 4000})
    assert full.returncode == 2
    assert "cannot be written (File too large)" in last_line(full)

    assert train.main(command[1:]) == 0
    unbroken, resumed = (tmp_path / name / "weights.safetensors" for name in ("unbroken", "broken"))
    assert resumed.read_bytes() == unbroken.read_bytes()


FULL_AFTER_THE_LANGUAGE_MODEL = """
import resource, sys, py3langid
from escr_jax.cli.predict import main
py3langid.rank("It unpacks its model into a temporary file.")
resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
sys.exit(main())
"""


def test_a_full_disk_leaves_the_earlier_output(python, trained, articles_file, tmp_path):
    output = tmp_path / "out.json"
    output.write_text("earlier")
    flags = [f"--input={articles_file}", f"--model={trained}", f"--output={output}"]
    done = python("predict.py", *flags, limits={"fsize": 100}, TMPDIR=str(tmp_path))
    assert done.returncode == 2
    assert last_line(done).startswith(f"error: {tmp_path}: temporary files cannot be written")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]

    done = python("-c", FULL_AFTER_THE_LANGUAGE_MODEL, *flags)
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


def test_outputs_change_together_and_the_result_is_kept(root, refused, tmp_path, monkeypatch):
    (rescue := tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(rescue))
    report, events, output = (tmp_path / name for name in ("a.html", "a.csv", "a.json"))
    report.write_text("earlier")
    replace = Path.replace

    def locked(draft, target):
        if target == output:
            raise PermissionError(13, "another program has it open")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", locked)
    flags = [f"--report={report}", f"--events={events}", f"--output={output}"]
    message = refused(predict, f"--input={root / 'examples' / 'articles.csv'}", *flags)
    assert sorted(tmp_path.iterdir()) == [report, rescue]
    assert report.read_text() == "earlier"
    (kept,) = rescue.iterdir()
    assert message.endswith(f"the results are in {kept}.")
    assert ["earthquake" in file.read_text("utf-8") for file in kept.iterdir()] == [True] * 3


def test_one_output_inside_another_is_refused(refused, tmp_path):
    flags = [f"--output={tmp_path}/a", f"--report={tmp_path}/a/b.html"]
    assert "inside the other" in refused(predict, "--input=absent", *flags)


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.txt"])
@pytest.mark.parametrize("model", ["fast", "sentences"])
def test_blank_lines_do_not_overwrite_a_result(name, model, refused, tmp_path):
    (tmp_path / name).write_text("\n \n\n")
    (output := tmp_path / "out.json").write_text("earlier")
    refused(predict, f"--input={tmp_path / name}", f"--model={model}", f"--output={output}")
    assert output.read_text() == "earlier"


@pytest.mark.parametrize("name", ["lr[1]", "a**b"])
def test_a_workdir_whose_name_looks_like_a_pattern(name, tmp_path):
    with closing(Checkpoints(tmp_path / name)) as checkpoints:
        checkpoints.save(1, {"a": np.ones(3)})
    assert Checkpoints(tmp_path / name).restore({"a": np.zeros(3)})[1]["a"].sum() == 3
    item = tmp_path / name / "checkpoints" / "1" / "default"
    (item / "manifest.ocdbt").unlink()  # as format 1 was first saved under such a name
    assert Checkpoints(tmp_path / name).restore({"a": np.zeros(3)})[1]["a"].sum() == 3


def test_a_truncated_compilation_cache_heals(python, tmp_path):
    program = "from escr_jax.nn.process import *; tune_process(); jax.jit(jax.numpy.sin)(1.0)"
    python("-c", program, JAX_COMPILATION_CACHE_DIR=str(tmp_path))
    (entry,) = tmp_path.glob("*sin*-cache")
    size = entry.stat().st_size
    entry.write_bytes(entry.read_bytes()[:50])
    assert python("-c", program, JAX_COMPILATION_CACHE_DIR=str(tmp_path)).stderr == ""
    assert entry.stat().st_size > size / 2


def test_a_full_device_gives_one_line(capsys):
    assert run(lambda _: jax.numpy.ones((2**24, 2**24)).block_until_ready(), []) == 2
    assert capsys.readouterr().err.startswith("error: the device is out of memory.")


def test_a_changed_weight_is_noticed(trained, articles_file, refused, tmp_path):
    weights = Path(shutil.copytree(trained, tmp_path / "model")) / "weights.safetensors"
    data = weights.read_bytes()
    weights.write_bytes(data[:-1] + bytes([data[-1] ^ 1]))
    message = refused(predict, f"--input={articles_file}", f"--model={weights.parent}")
    assert f"{weights}: missing or damaged (its SHA-256" in message


def test_a_cached_encoder_opens_no_connection(fast, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("it tried the network"))
    assert find_encoder(MINILM).folder == fast.model.checkpoint.folder


def test_a_missing_encoder_without_a_network(python, tmp_path):
    with socket.socket() as closed:  # bound and never listening, so it refuses
        closed.bind(("127.0.0.1", 0))
        hub = {"HF_ENDPOINT": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        hub |= {key: "" for key in os.environ if key.lower().endswith("_proxy")}
        flag = "--input=examples/articles.csv"
        done = python("predict.py", flag, HF_HUB_CACHE=str(tmp_path), **hub)
    assert done.returncode == 2
    assert f"hf download {MINILM.partition('@')[0]}" in last_line(done)
