from dataclasses import replace

import numpy as np
import pytest

from escr_jax.cli import train
from escr_jax.corpus import Corpus
from escr_jax.formats.documents import Reading
from escr_jax.formats.inputs import read_documents
from escr_jax.pipeline.documents import Run
from escr_jax.training.distillation import taught_examples
from escr_jax.training.scenes import Scenes


@pytest.fixture(scope="module")
def articles(root):
    return read_documents(root / "examples" / "articles.csv", Reading()).documents


def scene_of(model, articles, labelled):
    """The first `labelled` articles have complete labels, which say that they hold no event."""
    documents = [
        replace(d, mentions=(), annotated=None if n < labelled else ())
        for n, d in enumerate(articles)
    ]
    scenes = Scenes(model, documents, np.zeros(len(documents), int))
    return scenes.make(range(len(documents)), detect=True)


def test_half_of_the_pairs_without_labels_get_the_teachers_answer(fast, articles):
    scene = scene_of(fast, articles, labelled=3)
    (taught,) = taught_examples(fast.config.replace({"pair_teacher": "fast"}), scene)
    row = {features.tobytes(): n for n, features in enumerate(scene.features)}
    rows = [row[features.tobytes()] for features in taught["features"]]
    unlabelled = scene.targets()[1] == 0
    assert 0 < unlabelled.sum() < len(unlabelled)
    assert unlabelled[rows].all()
    assert len(rows) == (unlabelled.sum() + 1) // 2

    clusters = fast.resolve(Corpus(articles), Run()).clusters
    event = {(m.doc, m.start): c.id for c in clusters for m in c.mentions}
    of_node = {n: event[m.doc, m.start] for m, n in zip(*scene.gathered.mentions(), strict=True)}
    same = [of_node[scene.pairs.first[n]] == of_node[scene.pairs.second[n]] for n in rows]
    assert sum(same) > 10
    assert (taught["label"] >= 0.5).tolist() == same
    assert np.median(taught["label"][same]) > 0.75


def test_no_teacher_is_loaded_where_every_pair_has_a_label(fast, articles):
    scene = scene_of(fast, articles, labelled=len(articles))
    assert taught_examples(fast.config.replace({"pair_teacher": "absent"}), scene) == []


@pytest.mark.parametrize(
    ("teacher", "message"), [("roles", "not a fast or an accurate"), ("absent", "no such folder")]
)
def test_a_wrong_teacher_is_refused_before_training(
    teacher, message, tiny, documents_file, refused, tmp_path
):
    keys = {"data": documents_file, "encoder": tiny, "pair_teacher": teacher}
    flags = [f"--config.{key}={value}" for key, value in keys.items()]
    assert message in refused(train, "--config=fast", f"--workdir={tmp_path / 'run'}", *flags)
    assert not (tmp_path / "run").exists()
