"""In Cluster+Lemma, mentions in one document group with the same head lemma are one event."""

from collections.abc import Sequence
from pathlib import Path

from escr_jax.arrays import Ints
from escr_jax.config import LemmaConfig
from escr_jax.corpus import Document, Linked
from escr_jax.errors import InputError
from escr_jax.formats.model_folder import Manifest, write_model
from escr_jax.grouping import numbered
from escr_jax.papers.epase.documents import PaperModel, check_mentions, given_mentions
from escr_jax.papers.epase.method import document_groups


def split_groups(documents: Sequence[Document], config: LemmaConfig, split: str | None) -> Ints:
    """Returns each document's group, with the K that the config has for this split."""
    k = {"train": config.train_groups, "dev": config.dev_groups}.get(split or "", config.groups)
    return document_groups(documents, k)


class LemmaModel(PaperModel):
    """This is the Cluster+Lemma baseline of §4.2. It has no weights."""

    config: LemmaConfig

    def __init__(self, config: LemmaConfig) -> None:
        self.config = config

    @classmethod
    def restore(cls, manifest: Manifest, folder: Path) -> "LemmaModel":
        assert isinstance(manifest.config, LemmaConfig)
        return cls(manifest.config)

    def link(
        self, documents: Sequence[Document], threshold: float | None, split: str | None
    ) -> Linked:
        if threshold is not None:
            raise InputError("Cluster+Lemma has no threshold. Leave it out.")
        check_mentions(documents)
        groups, given = split_groups(documents, self.config, split), given_mentions(documents)
        labels = numbered(zip(groups[given.document].tolist(), given.lemmas, strict=True))
        return Linked(given.mentions, labels, groups)

    def save(self, folder: Path) -> None:
        write_model(folder, Manifest(self.config), {})
