"""Cluster+Lemma: mentions in one document group with the same head lemma are one event."""

from collections.abc import Sequence
from pathlib import Path

from escr_jax.arrays import Ints
from escr_jax.config import LemmaConfig
from escr_jax.corpus import Document
from escr_jax.errors import InputError
from escr_jax.events.description import Linked
from escr_jax.formats.model_folder import Manifest, write_model
from escr_jax.grouping import numbered
from escr_jax.papers.epase import document_groups
from escr_jax.pipeline.documents import DocumentModel, Run, given_mentions
from escr_jax.text.duplicates import find_originals


def split_groups(documents: Sequence[Document], config: LemmaConfig, split: str | None) -> Ints:
    """The document groups, with the K that the config has for this split."""
    k = {"train": config.train_groups, "dev": config.dev_groups}.get(split or "", config.groups)
    return document_groups(documents, k)


class LemmaModel(DocumentModel):
    config: LemmaConfig

    def __init__(self, config: LemmaConfig) -> None:
        self.config = config

    @classmethod
    def restore(cls, manifest: Manifest, folder: Path) -> "LemmaModel":
        assert isinstance(manifest.config, LemmaConfig)
        return cls(manifest.config)

    def with_threshold(self, threshold: float | None) -> LemmaConfig:
        if threshold is not None:
            raise InputError("Cluster+Lemma has no threshold. Leave it out.")
        return self.config

    def link(self, documents: Sequence[Document], config: LemmaConfig, run: Run) -> Linked:
        groups, given = split_groups(documents, config, run.split), given_mentions(documents)
        labels = numbered(zip(groups[given.document].tolist(), given.lemmas, strict=True))
        return Linked(documents, given.mentions, labels, find_originals(documents), groups)

    def save(self, folder: Path) -> None:
        write_model(folder, Manifest(self.config), {})
