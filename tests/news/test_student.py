import numpy as np
import pytest

import escr_jax
from escr_jax.cli import predict, train
from escr_jax.formats.hub import find_encoder
from escr_jax.news.models.student import StudentModel
from escr_jax.news.networks.detector import word_states
from escr_jax.news.read.sentence_batches import run_sentences
from escr_jax.text.words import split_words


def test_a_student_learns_its_encoders_states(tiny, documents_file, tmp_path, refused):
    keys = {"data": documents_file, "encoder": tiny, "steps": 40, "learning_rate": 3e-3}
    flags = [f"--config.{key}={value}" for key, value in keys.items()]
    assert train.main(["--config=student", f"--workdir={tmp_path}", *flags]) == 0
    model = escr_jax.load(tmp_path)
    tokens = model.tokenizer.encode([("a", "flood", "hit", "kelm")])
    batch = model.tokenizer.batch([[tokens[0].ids]])

    def error(student):
        learned, taught = (encoder(batch).states[-1] for encoder in (student, model.encoder))
        return np.square(learned - taught)[batch["mask"]].mean()

    assert (
        error(model.network)
        < error(StudentModel(model.config, find_encoder(str(tiny))).network) / 3
    )

    flags = f"--workdir={tmp_path}/fast", f"--config.data={documents_file}"
    message = refused(train, "--config=fast", *flags, f"--config.student={tmp_path}")
    assert "no student of the encoder" in message
    assert "serves other" in refused(predict, f"--input={documents_file}", f"--model={tmp_path}")


def test_the_bundled_student_stands_in_for_the_encoder(fast):
    faster = escr_jax.load("faster")
    models = faster.model, fast.model
    assert [model.encoder.architecture.depth for model in models] == [3, 6]
    assert (
        len({model._identity(model.sentence_encoder) for model in models}) == 2
    )  # no shared cache

    sentence = split_words("A ferry sank off Port Elvan on Monday, and twelve people died.").forms
    found = (
        run_sentences(m.sentence_encoder, word_states, m.encoder, [sentence], "") for m in models
    )
    learned, taught = (np.reshape(words, (len(sentence), 3, -1)) for ((_, (words, _)),) in found)
    cosines = (
        np.vecdot(learned, taught)
        / np.linalg.norm(learned, axis=-1)
        / np.linalg.norm(taught, axis=-1)
    )
    assert cosines.mean(0) == pytest.approx(1, abs=0.08)

    texts = ["A fire destroyed a school in Kelm on Monday.", "Monday's fire at the Kelm school"]
    events = faster.predict([*texts, "Dockers went on strike in Orsa."]).clusters
    assert [{m.doc for m in e.mentions} for e in events if e.label == "fire"] == [{0, 1}]
