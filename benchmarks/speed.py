"""Times the encoder beside PyTorch and ONNX Runtime (the peers) on real sentences.

python -m benchmarks.speed CORPUS forward|train

A forward pass takes sentences that are already tokenised. The peers get them sorted by length, in
batches of 32. A training step takes 24 rows of 80 tokens, with dropout, clipping and AdamW.
ONNX Runtime needs `pip install ".[benchmarks]"`.
"""

import argparse
import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import jax
import numpy as np
import torch
import transformers
from flax import nnx

from benchmarks.onnx_models import exported
from benchmarks.timing import median_seconds
from escr_jax.arrays import Batch, Ints
from escr_jax.config import MINILM, Config
from escr_jax.formats.hub import Checkpoint, find_encoder
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_documents
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.nn.batching import batch_rows, pad_rows, run_stream
from escr_jax.nn.encoder import Encoder
from escr_jax.nn.layers import Mode
from escr_jax.nn.loop import cross_entropy, update_step
from escr_jax.nn.params import load_encoder
from escr_jax.nn.process import tune_process
from escr_jax.papers.ors.method import PairClassifier
from escr_jax.text.packing import pack, packed_batch
from escr_jax.text.sentences import split_sentences
from escr_jax.text.tokens import Tokenizer

Works: TypeAlias = dict[str, Callable[[], object]]
SENTENCES = {MINILM: 1400, "google-bert/bert-base-uncased": 320}
PRECISIONS = {"bfloat16": True, "float32": False}
ROWS, LENGTH = 24, 80


def _encoder(checkpoint: Checkpoint, mode: Mode) -> Encoder:
    return load_encoder(checkpoint.config(), checkpoint.tensors(), mode, 0, checkpoint.name)


def _last_states(encoder: Encoder, batch: Batch) -> Any:
    return encoder(batch).states[-1]


def forward(checkpoint: Checkpoint, ids: Sequence[Ints]) -> tuple[Works, int]:
    """Returns a forward pass over the sentences for each system, and the number of tokens."""
    import onnxruntime

    def ours(encoder: Encoder) -> None:
        batches = []
        for length, rows in pack([len(sentence) for sentence in ids]).items():
            size, filled = batch_rows(length), [[ids[i] for i in row] for row in rows]
            for start in range(0, len(rows), size):
                batch = packed_batch(filled[start : start + size], length)
                batches.append((None, pad_rows(batch, size)))
        list(run_stream(_last_states, encoder, batches))

    tensors, padded = [torch.tensor(sentence).long() for sentence in sorted(ids, key=len)], []
    for start in range(0, len(ids), 32):
        rows = torch.nn.utils.rnn.pad_sequence(tensors[start : start + 32], batch_first=True)
        padded.append((rows, (rows > 0).long()))

    def theirs(peer: Any) -> None:
        with torch.inference_mode():
            for rows, mask in padded:
                peer(input_ids=rows, attention_mask=mask)

    works: Works = {}
    load = partial(transformers.AutoModel.from_pretrained, checkpoint.folder)
    for name, use_bfloat16 in PRECISIONS.items():
        works[f"escr-jax {name}"] = partial(
            ours, _encoder(checkpoint, Mode("frozen", 0, 0, use_bfloat16))
        )
        works[f"PyTorch {name}"] = partial(theirs, load(dtype=getattr(torch, name)))
    session = onnxruntime.InferenceSession(exported(load()))
    feeds = [{"ids": rows.numpy(), "mask": mask.numpy()} for rows, mask in padded]
    works["ONNX Runtime float32"] = lambda: [session.run(None, feed) for feed in feeds]
    return works, sum(map(len, ids))


def _our_step(checkpoint: Checkpoint, batch: Batch, use_bfloat16: bool) -> Callable[[], object]:
    config = Config()
    encoder = _encoder(checkpoint, Mode("full", 0, config.encoder_dropout, use_bfloat16))
    network = PairClassifier(encoder, config.dropout, nnx.Rngs(0))
    update, params, moments, frozen = update_step(network, cross_entropy, config, 1000, {})
    microbatches = jax.tree.map(lambda array: array[None], batch)

    def step() -> float:
        nonlocal params, moments
        params, moments, metrics = update(params, moments, frozen, microbatches, 1)
        return float(metrics["loss"])

    return step


def _their_step(checkpoint: Checkpoint, batch: Batch, use_bfloat16: bool) -> Callable[[], object]:
    peer = transformers.AutoModelForSequenceClassification.from_pretrained(checkpoint.folder)
    optimizer = torch.optim.AdamW(peer.train().parameters(), 2e-5)
    rows, labels = (torch.tensor(batch[key]).long() for key in ("ids", "label"))

    def step() -> None:
        optimizer.zero_grad()
        with torch.autocast("cpu", torch.bfloat16, enabled=use_bfloat16):
            loss = peer(input_ids=rows, labels=labels).loss
        loss.backward()
        torch.nn.utils.clip_grad_norm_(peer.parameters(), 1.0)
        optimizer.step()

    return step


def train(checkpoint: Checkpoint, ids: Sequence[Ints]) -> tuple[Works, int]:
    """Returns a training step for each system, and the number of tokens in a step."""
    rows = np.concatenate(ids)[: ROWS * LENGTH].reshape(ROWS, LENGTH)
    batch = {"ids": rows, "types": 0 * rows, "mask": rows >= 0, "label": rows[:, 0] % 2}
    batch["weight"] = np.full(ROWS, 1 / ROWS, np.float32)
    works = {
        f"{system} {name}": make(checkpoint, batch, use_bfloat16)
        for name, use_bfloat16 in PRECISIONS.items()
        for system, make in (("escr-jax", _our_step), ("PyTorch", _their_step))
    }
    return works, rows.size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("work", choices=("forward", "train"))
    flags = parser.parse_args()
    tune_process(training=flags.work == "train")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    documents = random.Random(0).sample(read_documents(flags.corpus, Reading()).documents, 200)
    sentences = [words.forms for document in documents for words in split_sentences(document.text)]
    for name, count in SENTENCES.items():
        checkpoint = find_encoder(name)
        tokenizer = Tokenizer(checkpoint.tokenizer())
        ids = [
            tokenizer.alone(encoded.ids.tolist()) for encoded in tokenizer.encode(sentences[:count])
        ]
        works, tokens = {"forward": forward, "train": train}[flags.work](checkpoint, ids)
        seconds = median_seconds(works, 3)
        baseline = seconds["PyTorch float32"]
        rows = [
            [system, f"{tokens / duration:,.0f}", f"{baseline / duration:.2f}"]
            for system, duration in seconds.items()
        ]
        print(markdown_table([checkpoint.name, "Tokens/s", "Ratio"], rows), flush=True)
        del works


if __name__ == "__main__":
    main()
