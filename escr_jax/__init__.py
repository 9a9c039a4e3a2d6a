"""Which sentences and phrases in news describe the same event.

The public interface is what this module exports. Everything in the submodules may change.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from escr_jax.corpus import Cluster, Clustering, Mention, Skipped
from escr_jax.errors import InputError

if TYPE_CHECKING:
    from os import PathLike

    from escr_jax.pipeline import Model

__all__ = ["Cluster", "Clustering", "InputError", "Mention", "Skipped", "load"]


def load(model: str | PathLike[str] = "fast") -> Model:
    """Open a bundled model by name, or a model folder such as a finished workdir."""
    from escr_jax import pipeline  # here, so that scoring never imports JAX

    return pipeline.load(model)
