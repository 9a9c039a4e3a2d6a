"""Raw text to events, whole process: python -m benchmarks.corpus INPUT [--limit=N] [--no_peer]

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

# Sorted by length in batches of 32, as sentence-transformers does it.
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
    ids, mask = numpy.array([(own.ids, own.attention_mask) for own in batch]).swapaxes(0, 1)
    (states,) = session.run(None, {"ids": ids, "mask": mask})
    vectors = numpy.einsum("btd,bt->bd", states, mask.astype("f")) / mask.sum(1, keepdims=True)
"""
# In a process of its own, since a child's peak memory starts at its parent's.
EXPORT = "import sys, benchmarks.onnx_models as m; m.write_int8(*sys.argv[1:])"


def gigabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def measure(*arguments: object) -> tuple[float, float]:
    """The seconds and the peak gigabytes of a Python process."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)])
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed: {arguments}")
    return time.perf_counter() - started, gigabytes(usage)


def _in_float32(model: str, folder: Path) -> Path:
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
    flags, more = parser.parse_known_args()
    documents = read_documents(flags.input, Reading(flags.split)).documents[: flags.limit]
    with tempfile.TemporaryDirectory() as folder:
        output, texts = Path(folder, "events.json"), Path(folder, "sentences.json")
        given = [f"--input={flags.input}", f"--limit={len(documents)}", f"--output={output}"]
        given += [f"--split={flags.split}"] if flags.split else []
        model = _in_float32(flags.model, Path(folder, "model")) if flags.float32 else flags.model
        results = {"escr-jax": measure("predict.py", f"--model={model}", *given, *more)}
        if not flags.no_peer:
            sentences = {w.forms for document in documents for w in split_sentences(document.text)}
            texts.write_text(json.dumps(sorted(join_words(forms)[0] for forms in sentences)))
            precision = "bfloat16" if has_bfloat16() and not flags.float32 else "float32"
            encoder, int8 = find_encoder(MINILM).folder, Path(folder, "int8.onnx")
            results[f"PyTorch, {precision}"] = measure("-c", PEER, encoder, texts, precision)
            measure("-c", EXPORT, encoder, int8)
            results["ONNX Runtime, int8"] = measure("-c", ONNX_PEER, encoder, texts, int8)
    ours = results["escr-jax"][0]
    rows = [[name, f"{s:.1f}", f"{gb:.2f}", f"{s / ours:.2f}"] for name, (s, gb) in results.items()]
    print(markdown_table([f"{len(documents):,} documents", "Seconds", "GB", "Ratio"], rows))


if __name__ == "__main__":
    main()
