import numpy as np
import pytest

import escr_jax
from escr_jax.cli import predict, train
from escr_jax.corpus import Document
from escr_jax.formats.hub import find_encoder
from escr_jax.news.models.student import StudentModel
from escr_jax.news.networks.detector import word_states
from escr_jax.news.read.cleaning import split_pages
from escr_jax.news.read.sentence_batches import run_sentences
from escr_jax.news.run import Run
from escr_jax.text.words import split_words


def test_a_student_learns_its_encoders_states(tiny, documents_file, tmp_path, refused):
    keys = {"data": documents_file, "encoder": tiny, "steps": 40, "learning_rate": 3e-3}
    flags = [f"--config.{key}={value}" for key, value in keys.items()]
    assert train.main(["--config=student_states", f"--workdir={tmp_path}", *flags]) == 0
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
    readers = fast.model.readers()
    passes = readers.student, readers.encoder
    assert [each.network.encoder.architecture.depth for each in passes] == [3, 6]
    sentence = split_words("A ferry sank off Port Elvan on Monday, and twelve people died.").forms
    found = (run_sentences(p, word_states, p.network.encoder, [sentence], "") for p in passes)
    learned, taught = (np.reshape(words, (len(sentence), 3, -1)) for ((_, (words, _)),) in found)
    lengths = np.linalg.norm(learned, axis=-1) * np.linalg.norm(taught, axis=-1)
    assert (np.vecdot(learned, taught) / lengths).mean(0) == pytest.approx(1, abs=0.08)


def test_the_student_reads_only_what_follows_the_lead_of_a_long_article(fast):
    sentences = [f"On Monday a fire destroyed {n} houses in Leeds, police said." for n in range(40)]

    def is_as_the_encoder_has_it(count):
        pages = split_pages([Document(0, " ".join(sentences[:count]))], 120)
        usual, whole = (fast.model.read(pages, Run(read_all=flag))[0] for flag in (False, True))
        assert usual.has_vector[:8].all()
        return (usual.vectors[:8] == whole.vectors[:8]).all(1).tolist()

    assert is_as_the_encoder_has_it(40) == [True] * 5 + [False] * 3
    assert is_as_the_encoder_has_it(8) == [True] * 8


def test_a_student_learns_the_heads_outputs_from_where_another_stopped(documents_file, tmp_path):
    keys = {"data": documents_file, "start": "student", "steps": 1, "batch_size": 2}
    flags = [f"--config.{key}={value}" for key, value in keys.items()]
    assert train.main(["--config=student", f"--workdir={tmp_path}", *flags]) == 0
    before, after = (
        escr_jax.load(name).network.layers[0].up.kernel for name in ("student", tmp_path)
    )
    assert 0 < np.abs(before[...] - after[...]).max() < 0.02
