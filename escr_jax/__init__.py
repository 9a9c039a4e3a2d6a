"""This package turns news articles into a dataset of events.

The public interface is what this module exports. Everything in the submodules may change.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from escr_jax.corpus import Mention, Skipped
from escr_jax.errors import InputError
from escr_jax.results import Cluster, Clustering, Event

if TYPE_CHECKING:
    from os import PathLike

    from escr_jax.store.interface import Store

__all__ = ["Cluster", "Clustering", "Event", "InputError", "Mention", "Skipped", "Store", "load"]


def load(model: str | PathLike[str] = "fast") -> Any:
    """Opens a bundled model by name, or a model folder such as a finished workdir."""
    from escr_jax import loading  # here, so that scoring never imports JAX

    return loading.load(model)


def __getattr__(name: str) -> object:
    if name != "Store":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from escr_jax.store.interface import Store  # here, as it takes long to import

    return Store
