"""The encoder against PyTorch on real checkpoints: python -m benchmarks.encoder [NAME ...]

Prints the largest difference in the last layer's states, and forward tokens a second in float32.
"""

import sys
from typing import Any

import jax
import numpy as np
import torch
import transformers
from flax import nnx

from benchmarks.timing import median_seconds
from escr_jax.formats.hub import find_encoder
from escr_jax.formats.tables import markdown_table
from escr_jax.models.devices import tune_process
from escr_jax.models.layers import Mode
from escr_jax.models.params import load_encoder
from escr_jax.text.tokens import Tokenizer
from escr_jax.text.words import split_words

NAMES = (
    "sentence-transformers/all-MiniLM-L6-v2",
    "google-bert/bert-base-uncased",
    "albert/albert-base-v2",
    "FacebookAI/roberta-base",
    "sentence-transformers/all-mpnet-base-v2",
)
SENTENCES = (  # invented
    "About 400 dockers went on strike at Port Elvan on Monday over unpaid overtime, a union said.",
    "The walkout left eleven ships waiting outside the harbour, two of them loaded with fruit.",
    "A magnitude 5.8 earthquake shook the Orsa valley early on Friday, injuring 30 people.",
    "Police believe that January's warehouse fire in Tessick was started on purpose.",
)
TOLERANCE = 1e-4


def compare(name: str) -> tuple[float, float, float]:
    checkpoint = find_encoder(name)
    tokenizer = Tokenizer(checkpoint.tokenizer())
    ids = [tokens.ids for tokens in tokenizer.encode([split_words(s).forms for s in SENTENCES])]
    batch = tokenizer.batch([(a, b) for a in ids for b in ids])

    encoder = load_encoder(checkpoint.config(), checkpoint.tensors(), Mode("frozen"), 0, name)
    graph, state = nnx.split(encoder)
    forward = jax.jit(lambda state, batch: nnx.merge(graph, state)(batch).states[-1])

    peer = transformers.AutoModel.from_pretrained(checkpoint.folder).eval()
    inputs = {"input_ids": batch["ids"], "attention_mask": batch["mask"]}
    if encoder.architecture.token_types > 1:
        inputs["token_type_ids"] = batch["types"]
    tensors = {key: torch.tensor(value).long() for key, value in inputs.items()}

    def ours() -> Any:
        return np.asarray(forward(state, batch))

    def theirs() -> Any:
        with torch.inference_mode():
            return peer(**tensors).last_hidden_state.numpy()

    difference = float(np.abs(ours() - theirs())[batch["mask"]].max())
    tokens = batch["ids"].size
    return difference, tokens / median_seconds(ours, 3), tokens / median_seconds(theirs, 3)


def main() -> None:
    tune_process()
    transformers.logging.set_verbosity_error()
    results = {name: compare(name) for name in sys.argv[1:] or NAMES}
    rows = [
        [name, f"{difference:.1e}", f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.2f}"]
        for name, (difference, ours, theirs) in results.items()
    ]
    print(markdown_table(["Encoder", "Difference", "Tokens/s", "PyTorch", "Ratio"], rows))
    if any(difference > TOLERANCE for difference, _, _ in results.values()):
        raise SystemExit(f"Missed: the bar is a difference of {TOLERANCE}.")


if __name__ == "__main__":
    main()
