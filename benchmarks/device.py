"""Checks this machine's device against its CPU, and times it: python -m benchmarks.device

It opens no connection: an encoder that was never downloaded gets random weights. The CPU computes
in float32, and the device at its default precision. The exit status is 1 if they disagree.
"""

import os

os.environ["HF_HUB_OFFLINE"] = "1"  # The hub's library reads this when it is imported.

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import jax
import numpy as np
import optax
from flax import nnx

from benchmarks.random_encoders import ALBERT, BERT, RandomCheckpoint, real_or_random
from escr_jax.arrays import Batch, Floats
from escr_jax.config import MINILM, Config, EpaseConfig, FastConfig, SentenceConfig
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.news.models.fast import FastModel
from escr_jax.news.networks.detector import DEPTHS, read
from escr_jax.news.train.detection import tag_loss
from escr_jax.nn.batching import batch_rows, run_stream
from escr_jax.nn.devices import has_bfloat16
from escr_jax.nn.loop import Loss, cross_entropy, update_step
from escr_jax.nn.process import tune_process
from escr_jax.papers.epase.prediction import EpaseModel
from escr_jax.papers.ors.prediction import SentenceModel
from escr_jax.text.packing import packed_batch
from escr_jax.text.shapes import SHAPES

LENGTH, CHECKED_ROWS, SECONDS = 128, 4, 2.0
# This bounds the relative error. bfloat16 stays well below it, and a wrong result does not.
TOLERANCE = 0.1
_SAMPLE = 1000  # About this many numbers of each gradient are compared.


@dataclass(frozen=True)
class Case:
    """This is one model to check, with the network and inputs for predicting and for training."""

    config: Config
    has_real_weights: bool
    predicting: nnx.Module
    predict: Callable[[Any, Batch], Any]
    # This makes a batch of so many rows. A larger batch starts with the rows of a smaller one.
    inputs: Callable[[int], Batch]
    training: nnx.Module
    loss: Loss
    examples: Callable[[int], Batch]


def _random_integers(rows: int, limit: int, *shape: int) -> Any:
    """Returns [rows, *shape] integers below `limit`, which are the same on every call."""
    return np.random.default_rng(limit).integers(limit, size=(rows, *shape), dtype=np.int32)


def _pairs(rows: int) -> Batch:
    """Returns a batch of random sentence pairs, as the papers' classifiers take them."""
    second = np.tile(np.arange(LENGTH) >= LENGTH // 2, (rows, 1)).astype(np.int32)
    batch = {
        "ids": 1000 + _random_integers(rows, 20_000, LENGTH),
        "types": second,
        "sides": 1 + second,
    }
    batch |= {"mask": second >= 0, "marker": _random_integers(rows, 30, LENGTH) == 0}
    batch |= {"role": _random_integers(rows, 8, LENGTH), "phi": _random_integers(rows, 2, 2)}
    return batch | {"label": np.ones(rows, np.int32)}


def _sentences(rows: int) -> Batch:
    """Returns a batch with four random sentences packed into each row."""
    batch = packed_batch(list(1000 + _random_integers(rows, 20_000, 4, LENGTH // 4)), LENGTH)
    batch["word"] = np.tile(np.arange(LENGTH), (rows, 1))
    shapes = _random_integers(rows, 2, LENGTH, SHAPES).astype(np.float32)
    return batch | {"words": batch["word"] >= 0, "shapes": shapes}


def _states_and_logits(network: Any, batch: Batch) -> Any:
    encode = getattr(network, "encode", network.encoder)
    return encode(batch).states[-1][:, :2], network(batch)


def _cases(precision: Any) -> Iterator[tuple[str, Case]]:
    model_class: Any
    for name, model_class, config in (
        (
            "ALBERT-base",
            SentenceModel,
            SentenceConfig(encoder=ALBERT, encoder_dropout=0.0, precision=precision),
        ),
        ("BERT-base", SentenceModel, SentenceConfig(encoder=BERT, precision=precision)),
        ("EPASE", EpaseModel, EpaseConfig(encoder=BERT, precision=precision)),
    ):
        checkpoint = real_or_random(config.encoder)
        network, is_real = (
            model_class(config, checkpoint).network,
            type(checkpoint) is not RandomCheckpoint,
        )
        predicting = network, _states_and_logits, _pairs
        yield name, Case(config, is_real, *predicting, network, cross_entropy, _pairs)

    fast = FastModel(FastConfig(precision=precision), checkpoint := real_or_random(MINILM))

    def tagged(rows: int) -> Batch:
        states = (
            _random_integers(rows, 3, LENGTH, DEPTHS * fast.encoder.width).astype(np.float16) - 1
        )
        tags = np.eye(3, dtype=np.float32)[_random_integers(rows, 3, LENGTH)]
        return _sentences(rows) | {"states": states, "tags": tags}

    reader, is_real = fast.sentence_encoder.network, type(checkpoint) is not RandomCheckpoint
    yield (
        "fast",
        Case(fast.config, is_real, reader, read, _sentences, reader.detector, tag_loss, tagged),
    )


def _per_second(work: Iterator[Any], timed: bool) -> float:
    """Returns how many items `work` yields in a second, or 0 if it is not to be timed.

    The first three are not counted, because JAX compiles and threads run ahead during them.
    """
    if not timed:
        return 0.0
    for _ in range(3):
        next(work)
    started, count = time.perf_counter(), 0
    while (seconds := time.perf_counter() - started) < SECONDS or count < 4:
        next(work)
        count += 1
    return count / seconds


def _prediction(case: Case, timed: bool) -> tuple[Floats, float]:
    """Returns the outputs for the first rows, and the tokens predicted in a second."""
    batch = case.inputs(rows := batch_rows(LENGTH))
    stream = run_stream(case.predict, case.predicting, ((0, batch) for _ in range(10**9)))
    checked_outputs = np.concatenate([output[:CHECKED_ROWS].ravel() for output in next(stream)[1]])
    return checked_outputs, rows * LENGTH * _per_second(stream, timed)


def _training(case: Case, timed: bool) -> tuple[Floats, float]:
    """Returns a sample of the first step's gradients, and the tokens trained on in a second."""
    update, params, moments, frozen = update_step(case.training, case.loss, case.config, 1000, {})
    rows = case.config.batch_size if timed else CHECKED_ROWS
    weight = (np.arange(rows) < CHECKED_ROWS).astype(np.float32) / CHECKED_ROWS
    microbatches = jax.tree.map(lambda array: array[None], case.examples(rows) | {"weight": weight})

    def steps(params: Any, moments: Any) -> Iterator[Any]:
        while True:
            params, moments, metrics = update(params, moments, frozen, microbatches, 1)
            yield float(metrics["loss"]), moments

    stream = steps(params, moments)
    # After one step, Adam's first moment `mu` is proportional to the gradient.
    gradients = jax.device_get(optax.tree.get(next(stream)[1], "mu"))
    sample = np.concatenate(
        [gradient.ravel()[:: max(1, gradient.size // _SAMPLE)] for gradient in gradients]
    )
    return sample, rows * LENGTH * _per_second(stream, timed)


def _write_reference(file: Path) -> None:
    """Saves every case's outputs and gradients in float32, for the device to be compared with."""
    results: dict[str, Any] = {}
    for name, case in _cases("float32"):
        results |= {name + work.__name__: work(case, False)[0] for work in (_prediction, _training)}
    np.savez(file, **results)


def _check(file: Path) -> bool:
    """Prints the device's speeds and errors, and returns whether it agrees with the CPU."""
    command = [sys.executable, "-m", "benchmarks.device", f"--reference={file}"]
    with subprocess.Popen(command, env=os.environ | {"JAX_PLATFORMS": "cpu"}) as cpu:
        if jax.default_backend() == "cpu":
            cpu.wait()  # Otherwise it would take the cores that are being timed.
        results = {
            (name, case.has_real_weights): {
                work.__name__: work(case, True) for work in (_prediction, _training)
            }
            for name, case in _cases("auto")
        }
    if cpu.returncode:
        sys.exit("The CPU's results could not be computed.")
    expected, rows, agree = np.load(file), [], True
    for (name, is_real), measurements in results.items():
        rows.append([name, "real" if is_real else "random"])
        for work, (on_device, speed) in measurements.items():
            on_cpu = expected[name + work]
            error = np.linalg.norm(on_device - on_cpu) / np.linalg.norm(on_cpu)
            rows[-1] += [f"{speed:,.0f}", f"{error:.4f}"]
            agree &= bool(error < TOLERANCE)
    device = f"{jax.local_devices()[0].device_kind}, {'bfloat16' if has_bfloat16() else 'float32'}"
    header = [
        "Predicting, tokens/s",
        "Error of outputs",
        "Training, tokens/s",
        "Error of gradients",
    ]
    print(markdown_table([f"{device}, JAX {jax.__version__}", "Weights", *header], rows, labels=2))
    return agree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", type=Path, help=argparse.SUPPRESS)
    flags = parser.parse_args()
    tune_process()
    if flags.reference:
        _write_reference(flags.reference)
        return
    with tempfile.TemporaryDirectory() as folder:
        if not _check(Path(folder, "cpu.npz")):
            sys.exit(f"The device disagrees with the CPU: an error is not under {TOLERANCE}.")


if __name__ == "__main__":
    main()
