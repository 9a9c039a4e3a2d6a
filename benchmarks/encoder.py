"""Compares the encoder with PyTorch's on real checkpoints.

python -m benchmarks.encoder [NAME ...]

It prints the largest difference in the last layer's states, in float32.
"""

import sys

import numpy as np
import torch
import transformers

from escr_jax.formats.hub import find_encoder
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.nn.layers import Mode
from escr_jax.nn.params import load_encoder
from escr_jax.nn.process import tune_process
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


def compare(name: str) -> float:
    """Returns the largest difference between our last states and PyTorch's, padding aside."""
    checkpoint = find_encoder(name)
    tokenizer = Tokenizer(checkpoint.tokenizer())
    ids = [
        tokens.ids
        for tokens in tokenizer.encode([split_words(sentence).forms for sentence in SENTENCES])
    ]
    batch = tokenizer.batch([(first, second) for first in ids for second in ids])

    encoder = load_encoder(checkpoint.config(), checkpoint.tensors(), Mode("frozen"), 0, name)
    peer = transformers.AutoModel.from_pretrained(checkpoint.folder).eval()
    inputs = {"input_ids": batch["ids"], "attention_mask": batch["mask"]}
    if encoder.architecture.token_types > 1:
        inputs["token_type_ids"] = batch["types"]
    tensors = {key: torch.tensor(value).long() for key, value in inputs.items()}

    with torch.inference_mode():
        peer_states = peer(**tensors).last_hidden_state.numpy()
    our_states = np.asarray(encoder(batch).states[-1])
    return float(np.abs(our_states - peer_states)[batch["mask"]].max())


def main() -> None:
    tune_process()
    transformers.logging.set_verbosity_error()
    results = {name: compare(name) for name in sys.argv[1:] or NAMES}
    print(
        markdown_table(
            ["Encoder", "Difference"],
            [[name, f"{difference:.1e}"] for name, difference in results.items()],
        )
    )
    if any(difference > TOLERANCE for difference in results.values()):
        raise SystemExit(f"Missed: the bar is a difference of {TOLERANCE}.")


if __name__ == "__main__":
    main()
