"""The `glossary` model, which gives foreign words their English glosses."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np

from escr_jax.config import GlossaryConfig
from escr_jax.errors import InputError
from escr_jax.formats.model_folder import Manifest, read_weights, write_model
from escr_jax.news.read.glossing import Glossary, unit_rows
from escr_jax.news.vectors.directions import quantise
from escr_jax.nn.model import Model
from escr_jax.results import Clustering


class GlossaryModel(Model):
    """It holds no encoder, and reads the states of the one that it was fitted to."""

    config: GlossaryConfig

    def __init__(self, manifest: Manifest, glossary: Glossary) -> None:
        self.manifest, self.config, self.glossary = manifest, glossary.config, glossary

    @classmethod
    def restore(cls, manifest: Manifest, folder: Path) -> Self:
        assert isinstance(manifest.config, GlossaryConfig)
        weights = read_weights(folder)
        glossary = Glossary(
            manifest.config,
            weights["projection"].astype(np.float32),
            weights["offset"],
            weights["words"].tobytes().decode().split(),
            unit_rows(weights["vectors"].astype(np.float32)),
            weights["priors"],
        )
        return cls(manifest, glossary)

    def predict(self, inputs: Iterable[Any], *, threshold: float | None = None) -> Clustering:
        raise InputError("A glossary finds no mentions. Load multilingual, which uses one.")

    def save(self, folder: Path) -> None:
        glossary = self.glossary
        weights: dict[str, Any] = {
            "projection": np.ascontiguousarray(glossary.projection),
            "offset": glossary.offset,
            "words": np.frombuffer(" ".join(glossary.words).encode(), np.uint8),
            "vectors": quantise(glossary.vectors),
            "priors": glossary.priors,
        }
        write_model(folder, self.manifest, weights)
