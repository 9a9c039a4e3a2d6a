"""A finished model's answers, as labels for the pairs of mentions that have none."""

from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from escr_jax import pipeline
from escr_jax.config import FastConfig
from escr_jax.corpus import Batch, Ints, Pairs, group
from escr_jax.errors import InputError
from escr_jax.formats.model_folder import find_model, read_manifest
from escr_jax.pipeline.fast import FastModel, cluster
from escr_jax.progress import log
from escr_jax.training.scenes import Scene, pair_weights

_SHARE = 0.5  # of the pairs without labels, that are taught


def check_teacher(name: str) -> None:
    if not isinstance(read_manifest(find_model(name)).config, FastConfig):
        raise InputError(
            f"config key pair_teacher: {name} is not a fast or an accurate model. "
            "Give one, or nothing."
        )


def _answers(name: str, scene: Scene) -> tuple[Pairs, Ints, Ints]:
    """The teacher's pairs and clusters, and its mention for each one of the scene."""
    teacher = pipeline.load(name)
    assert isinstance(teacher, FastModel)
    mentions, nodes = scene.gathered.mentions()
    found = {own[0].doc: tuple(own) for own in group(mentions, (m.doc for m in mentions))}
    gathered = teacher.gather(
        [replace(d, mentions=found.get(d.id, ())) for d, _, _ in scene.gathered.sources]
    )
    node = {(m.doc, m.start, m.end): n for m, n in zip(*gathered.mentions(), strict=True)}
    theirs = np.zeros(scene.pairs.size, int)
    theirs[nodes] = [node[m.doc, m.start, m.end] for m in mentions]
    pairs = teacher.rescored(gathered.evidence)
    return pairs, cluster(gathered.evidence, pairs, teacher.config.threshold), theirs


def taught_examples(config: FastConfig, scene: Scene) -> list[Batch]:
    """A label is the mean of the teacher's probability and of whether it made the two one event."""
    unlabelled = np.flatnonzero(scene.targets()[1] == 0)
    if not (config.pair_teacher and len(unlabelled)):
        return []
    log.info("Asking %s about %d pairs that have no labels.", config.pair_teacher, len(unlabelled))
    pairs, labels, theirs = _answers(config.pair_teacher, scene)
    rows = np.random.default_rng(config.seed).permutation(unlabelled)
    rows = np.sort(rows[: int(np.ceil(_SHARE * len(rows)))])
    ends = np.sort(theirs[np.stack([scene.pairs.first[rows], scene.pairs.second[rows]])], 0)
    probability = csr_array((pairs.probability, (pairs.first, pairs.second)), (pairs.size,) * 2)
    label = (probability[ends[0], ends[1]] + (labels[ends[0]] == labels[ends[1]])) / 2
    return [scene.examples(rows, label.astype(np.float32), pair_weights(labels, ends))]
