"""Training the `accurate` model: between the two heads of `fast`, two readers and a referee."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from escr_jax.config import AccurateConfig
from escr_jax.corpus import Batch, Flags, Ints
from escr_jax.errors import InputError
from escr_jax.formats.hub import find_encoder
from escr_jax.pipeline.accurate import AccurateModel
from escr_jax.pipeline.doubts import Doubts, doubtful, referee_features
from escr_jax.pipeline.epase import EpaseModel
from escr_jax.pipeline.mention_pairs import MentionPairs
from escr_jax.progress import log
from escr_jax.training.epase import fit_pairs
from escr_jax.training.fast import train_heads, train_rescorer, train_scorer
from escr_jax.training.samplers import Sampler
from escr_jax.training.scenes import UNKNOWN, Scene

_REFEREE_BATCH = 128


def _train_reader(
    reader: EpaseModel, inputs: MentionPairs, ends: Ints, same: Flags, folder: Path
) -> None:
    """On the pairs `ends` [2, P], in both orders."""
    (first, second), labels = np.hstack([ends, ends[::-1]]), np.tile(same, 2).astype(np.int32)

    def collate(rows: Ints) -> Batch:
        return inputs.collate(first[rows], second[rows]) | {"label": labels[rows]}

    config = reader.config
    sampler = Sampler(inputs.lengths(first, second), config.batch_size, config.seed)
    fit_pairs(reader, sampler, collate, None, folder)


def _train_readers(model: AccurateModel, scene: Scene, workdir: Path) -> None:
    """Each on the hard pairs of its half of the folds."""
    config, pairs = model.config, scene.pairs
    pairs = pairs.where(doubtful(pairs, config.doubts))
    doubts = Doubts(model.readers, config.pair_lead, [(scene.gathered.evidence, pairs)])
    nodes, ends = np.stack([pairs.first, pairs.second]), np.stack([doubts.first, doubts.second])
    gold = scene.gold[nodes]
    for half, (reader, inputs) in enumerate(zip(model.readers, doubts.inputs, strict=True)):
        own = ((scene.fold[nodes] % 2 == half) & (gold != UNKNOWN)).all(0) & doubts.readable
        if not own.any():
            raise InputError(
                f"{config.data}: in half of the training stories no pair of mentions is in doubt, "
                "so the pair model has nothing to learn from. Add stories, or use --config=fast."
            )
        log.info("Training reader %d of 2 on %d hard pairs.", half + 1, own.sum())
        same = gold[0, own] == gold[1, own]
        _train_reader(reader, inputs, ends[:, own], same, workdir / f"reader-{half + 1}")


def _second_opinions(model: AccurateModel, scenes: Sequence[Scene]) -> list[tuple[Ints, Scene]]:
    """Each scene's doubtful rows, and a scene of them with the referee's features."""
    rows = [doubtful(scene.pairs, model.config.doubts) for scene in scenes]
    doubted = [replace(s, pairs=s.pairs.where(own)) for s, own in zip(scenes, rows, strict=True)]
    parts = [(scene.gathered.evidence, scene.pairs) for scene in doubted]
    fold = np.concatenate([scene.fold[scene.pairs.first] for scene in doubted])
    unseen = (fold == UNKNOWN) | (fold % 2 != np.arange(2)[:, None])
    logits = Doubts(model.readers, model.config.pair_lead, parts).logits(unseen)
    for scene, own in zip(doubted, np.split(logits, np.cumsum([*map(len, rows)])), strict=False):
        scene.features = referee_features(scene.gathered.evidence, scene.pairs, own)
    return list(zip(rows, doubted, strict=True))


def train_accurate(config: AccurateConfig, workdir: Path) -> None:
    model = AccurateModel(config, find_encoder(config.encoder))
    scenes, dev = train_scorer(model, workdir)
    _train_readers(model, scenes[0], workdir)
    every = [*scenes, dev] if dev else scenes
    opinions, referee = _second_opinions(model, every), model.network.referee
    log.info("Training the referee.")
    settings = config.replace({"batch_size": _REFEREE_BATCH, "weight_decay": 0.0})
    doubted = [scene for _, scene in opinions[: len(scenes)]]
    train_heads(referee, doubted, None, settings, workdir / "referee")
    for scene, (rows, own) in zip(every, opinions, strict=True):
        if len(rows):
            scene.pairs.probability[rows] = own.score(referee).probability
    train_rescorer(model, scenes, dev, workdir)
    model.save(workdir)
