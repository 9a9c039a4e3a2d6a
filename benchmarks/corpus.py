"""Times a whole run from raw text to events, beside other libraries (the peers).

python -m benchmarks.corpus INPUT [--limit=N] [--no_peer]

The peers merely embed the same sentences with the whole of MiniLM: PyTorch at our precision, and
ONNX Runtime with int8 weights, which needs `pip install ".[benchmarks]"`. `--float32` keeps us and
PyTorch from bfloat16. Flags that this command does not know, such as --detect, go to `predict.py`.
"""

import argparse
import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from escr_jax.cli.command import SPLITS
from escr_jax.config import MINILM
from escr_jax.formats.hub import find_encoder
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_documents
from escr_jax.formats.model_folder import MANIFEST, find_model
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.nn.devices import has_bfloat16
from escr_jax.text.sentences import split_sentences
from escr_jax.text.words import join_words

# The peers sort the sentences by length and take 32 at a time, as sentence-transformers does.
PEER = """
import json, sys, torch
from transformers import AutoModel, AutoTokenizer

tokenizer = AutoTokenizer.from_pretrained(sys.argv[1])
model = AutoModel.from_pretrained(sys.argv[1], dtype=sys.argv[3])
sentences = sorted(json.load(open(sys.argv[2])), key=len)
with torch.inference_mode():
    for start in range(0, len(sentences), 32):
        batch = tokenizer(sentences[start : start + 32], padding=True, return_tensors="pt")
        states, mask = model(**batch).last_hidden_state, batch["attention_mask"][..., None]
        vectors = (states * mask).sum(1) / mask.sum(1)
"""
ONNX_PEER = """
import json, sys, numpy, onnxruntime, tokenizers

tokenizer = tokenizers.Tokenizer.from_file(sys.argv[1] + "/tokenizer.json")
tokenizer.enable_padding()
tokenizer.enable_truncation(512)
session = onnxruntime.InferenceSession(sys.argv[3])
sentences = sorted(json.load(open(sys.argv[2])), key=len)
for start in range(0, len(sentences), 32):
    batch = tokenizer.encode_batch(sentences[start : start + 32])
    ids, mask = numpy.array([(row.ids, row.attention_mask) for row in batch]).swapaxes(0, 1)
    (states,) = session.run(None, {"ids": ids, "mask": mask})
    vectors = numpy.einsum("btd,bt->bd", states, mask.astype("f")) / mask.sum(1, keepdims=True)
"""
# The export runs in a separate process, since a child's peak memory starts at its parent's.
EXPORT = "import sys, benchmarks.onnx_models as m; m.write_int8(*sys.argv[1:])"


def gigabytes(usage: resource.struct_rusage) -> float:
    """Returns a process's peak memory, which macOS reports in bytes and Linux in kilobytes."""
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def measure(*arguments: object) -> tuple[float, float]:
    """Runs Python with these arguments, and returns its seconds and its peak gigabytes."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {arguments}")
    return time.perf_counter() - started, gigabytes(usage)


def _in_float32(model: str, folder: Path) -> Path:
    """Copies a model into `folder`, sets the copy to compute in float32, and returns `folder`."""
    manifest = shutil.copytree(find_model(model), folder) / MANIFEST
    fields = json.loads(manifest.read_text())
    fields["config"]["precision"] = "float32"
    manifest.write_text(json.dumps(fields))
    return folder


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path)
    parser.add_argument("--limit", type=int)
    parser.add_argument("--split", choices=SPLITS)
    parser.add_argument("--model", default="fast")
    parser.add_argument("--no_peer", action="store_true")
    parser.add_argument("--float32", action="store_true")
    flags, predict_flags = parser.parse_known_args()
    documents = read_documents(flags.input, Reading(flags.split)).documents[: flags.limit]
    with tempfile.TemporaryDirectory() as folder:
        output, texts = Path(folder, "events.json"), Path(folder, "sentences.json")
        input_flags = [f"--input={flags.input}", f"--limit={len(documents)}", f"--output={output}"]
        input_flags += [f"--split={flags.split}"] if flags.split else []
        model = _in_float32(flags.model, Path(folder, "model")) if flags.float32 else flags.model
        results = {
            "escr-jax": measure("predict.py", f"--model={model}", *input_flags, *predict_flags)
        }
        if not flags.no_peer:
            sentences = {
                words.forms for document in documents for words in split_sentences(document.text)
            }
            texts.write_text(json.dumps(sorted(join_words(forms)[0] for forms in sentences)))
            precision = "bfloat16" if has_bfloat16() and not flags.float32 else "float32"
            encoder, int8 = find_encoder(MINILM).folder, Path(folder, "int8.onnx")
            results[f"PyTorch, {precision}"] = measure("-c", PEER, encoder, texts, precision)
            measure("-c", EXPORT, encoder, int8)
            results["ONNX Runtime, int8"] = measure("-c", ONNX_PEER, encoder, texts, int8)
    our_seconds = results["escr-jax"][0]
    rows = [
        [name, f"{seconds:.1f}", f"{memory:.2f}", f"{seconds / our_seconds:.2f}"]
        for name, (seconds, memory) in results.items()
    ]
    print(markdown_table([f"{len(documents):,} documents", "Seconds", "GB", "Ratio"], rows))


if __name__ == "__main__":
    main()
