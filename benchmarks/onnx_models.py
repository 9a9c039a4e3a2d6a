"""Exports a PyTorch encoder to ONNX, so that ONNX Runtime can be timed on it."""

import io
import warnings
from pathlib import Path
from typing import Any

import torch
import transformers


class _States(torch.nn.Module):  # type: ignore[misc]
    """This wraps an encoder so that it returns only its last layer's states."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, ids: Any, mask: Any) -> Any:
        return self.encoder(input_ids=ids, attention_mask=mask).last_hidden_state


def exported(encoder: Any) -> bytes:
    """Returns the encoder as an ONNX model that takes batches of any shape."""
    ids = torch.tensor([[1, 2, 3], [1, 2, 0]])
    file, axes = io.BytesIO(), {name: {0: "rows", 1: "tokens"} for name in ("ids", "mask")}
    with warnings.catch_warnings(action="ignore"):
        options = {"input_names": list(axes), "dynamic_axes": axes, "dynamo": False}
        torch.onnx.export(_States(encoder).eval(), (ids, (ids > 0).long()), file, **options)
    return file.getvalue()


def write_int8(checkpoint: str, output: str) -> None:
    """Writes a checkpoint's encoder as an ONNX model with int8 weights."""
    from onnxruntime.quantization import quantize_dynamic

    float32_file = Path(output).with_suffix(".float32.onnx")
    float32_file.write_bytes(exported(transformers.AutoModel.from_pretrained(checkpoint)))
    quantize_dynamic(float32_file, output)
