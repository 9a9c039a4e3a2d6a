import gzip
import json
from dataclasses import replace

import numpy as np
import pytest

import escr_jax
from escr_jax.cli import eval as eval_command
from escr_jax.cli import experiments, predict, train
from escr_jax.errors import InputError
from escr_jax.experiments.predictions import stored_comparison
from escr_jax.formats.config_files import read_config
from escr_jax.formats.hub import find_encoder
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.labelled_news import LabelledNews, read_labelled_news
from escr_jax.formats.inputs.reading import read_documents
from escr_jax.news.models.accurate import AccurateModel
from escr_jax.news.models.fast import FastModel
from escr_jax.news.read.status import KINDS
from escr_jax.news.train.accurate import news_task, train_accurate
from escr_jax.news.train.detection import teach
from escr_jax.news.train.news_passages import NewsPassages
from escr_jax.nn.labelled import read_labelled
from escr_jax.nn.loop import fit
from escr_jax.nn.params import trained_weights


@pytest.fixture
def flags(tiny, documents_file, tmp_path):
    keys = {"data": documents_file, "encoder": tiny, "evaluations": 1, "save_every": 1000}
    return [f"--workdir={tmp_path / 'run'}", *(f"--config.{k}={v}" for k, v in keys.items())]


@pytest.fixture
def score(tmp_path, capsys):
    def scored(data, split, *more):
        output, common = tmp_path / "prediction.json", f"--split={split}"
        if not output.exists():
            model = f"--model={tmp_path / 'run'}"
            assert predict.main([f"--input={data}", model, common, f"--output={output}"]) == 0
        capsys.readouterr()
        assert (
            eval_command.main([f"--gold={data}", f"--pred={output}", common, "--json", *more]) == 0
        )
        return json.loads(capsys.readouterr().out)

    return scored


def test_the_papers_setting():
    c = read_config("epase")
    assert (c.encoder, c.tuning, c.max_length) == ("google-bert/bert-base-uncased", "full", 200)
    assert (c.oversample, c.downsample, c.groups, c.threshold, c.tune) == (1, 0.5, 20, 0.5, False)
    assert (c.role_width, 2 * c.phi_width, c.roles, c.types) == (384, 50, "verbs", True)
    assert (c.sem_layers, c.sem_heads, c.sem_feed_forward) == (2, 4, 2048)
    assert (c.learning_rate, c.sem_rate, c.dropout, c.batch_size) == (2e-5, 1, 0.1, 24)


def test_cluster_lemma_is_near_the_papers(data, score, tmp_path, capsys):
    corpus = data("ecbplus")
    assert (
        train.main(
            ["--config=cluster_lemma", f"--workdir={tmp_path / 'run'}", f"--config.data={corpus}"]
        )
        == 0
    )
    across = score(corpus, "test")["conll"]
    assert across == pytest.approx(76.5, abs=1)
    assert score(corpus, "test", "--scope=document")["conll"] == pytest.approx(80.8, abs=1.5)

    from escr_jax.papers.epase import tables as module

    counts = module.topic_counts(stored_comparison(tmp_path / "run", "test"))
    assert len(counts) == 10
    assert module.resampled_conll(counts, [1] * 10) == pytest.approx(across, abs=0.05)
    assert experiments.main(["zeng-tables", *[str(tmp_path / "run")] * 2, "--split=test"]) == 0
    assert f"{across:.1f} [" in (out := capsys.readouterr().out)
    assert "+0.0 [+0.0, +0.0]" in out

    assert experiments.main(["errors", str(tmp_path / "run"), "--split=test"]) == 0
    rows = [line.split("|") for line in capsys.readouterr().out.splitlines()[2:]]
    splits = sum(int(row[2]) for row in rows if "Split" in row[1])
    recall = score(corpus, "test")["muc"]["recall"]
    assert splits == round((1780 - 805) * (1 - recall / 100))  # n mentions make n - 1 links.

    manifest = tmp_path / "run" / "model.json"
    manifest.write_text(manifest.read_text().replace('"groups": 20', '"groups": 1'))
    assert stored_comparison(tmp_path / "run", "test").scores()["conll"] < across - 10


def test_epase_learns_a_users_documents(
    flags, documents_file, score, tmp_path, capsys, refused, jsonl
):
    more = ["--config.steps=60", "--config.learning_rate=3e-3", "--config.downsample=0.1"]
    assert train.main(["--config=epase_small", *flags, *more]) == 0
    assert "Scoring up to 66 pairs" in capsys.readouterr().err
    # The six dev documents are one group, in which nothing but the place tells two fires apart.
    assert score(documents_file, "dev")["muc"]["f1"] > 85

    run, figure = str(tmp_path / "run"), tmp_path / "attention.png"
    pair = ["a [fire] hit $orsa$", "orsa was [hit] by fire"]
    assert experiments.main(["zeng-figure2", run, *pair, f"--output={figure}"]) == 0
    assert figure.read_bytes()[1:4] == b"PNG"
    assert "mark one mention" in refused(
        experiments, "zeng-figure2", run, "a", "b", f"--output={figure}"
    )

    untyped = jsonl(
        "untyped.json", {"id": "x", "text": "fire", "mentions": [{"start": 0, "end": 4}]}
    )
    assert "'x': the mention 0-4 has no \"type\"" in refused(
        predict, f"--input={untyped}", f"--model={run}"
    )
    assert "finds none" in refused(predict, f"--input={untyped}", f"--model={run}", "--detect")
    assert escr_jax.load(run).predict({"text": "fire", "mentions": []}).clusters == ()


@pytest.mark.parametrize(
    ("config", "switch", "absent"),
    [
        ("epase", "s_para", "s_para."),
        ("epase_small", "phi", "s_sem.phi"),
        ("bert_para", "s_sem", "s_sem."),
    ],
)
def test_an_ablation_removes_its_weights(config, switch, absent, flags, tmp_path):
    from safetensors.numpy import load_file

    more = ["--config.steps=1", f"--config.{switch}=false", "--config.tune=false"]
    assert train.main([f"--config={config}", *flags, *more]) == 0
    names = load_file(tmp_path / "run" / "weights.safetensors")
    assert "w_s.kernel" in names
    assert not any(name.startswith(absent) for name in names)


def test_sem_rate_holds_back_the_layers_of_s_sem_alone(flags, tmp_path):
    more = ["--config.steps=1", "--config.sem_rate=0", "--config.tune=false"]
    assert train.main(["--config=epase_small", *flags, *more]) == 0
    model = escr_jax.load(tmp_path / "run").model
    start = trained_weights(type(model)(model.config, model.checkpoint).network)
    moved = {n for n, w in trained_weights(model.network).items() if (w != start[n]).any()}
    assert {"coref", "s_sem.phi", "s_sem.roles", "s_sem.w_sem.kernel"} <= moved
    assert not any(name.startswith(("s_sem.layers", "s_sem.w_u")) for name in moved)


def test_a_corpus_without_types_is_refused(flags, refused, documents_file, tmp_path):
    (tmp_path / "a.json").write_text(documents_file.read_text().replace('"type"', '"other"'))
    message = refused(train, "--config=epase_small", *flags, f"--config.data={tmp_path / 'a.json'}")
    assert "--config.types=false" in message
    assert not (tmp_path / "run").exists()


def test_fast_learns_a_users_documents(flags, documents_file, score, tmp_path):
    assert train.main(["--config=fast", *flags, "--config.steps=80"]) == 0
    assert score(documents_file, "dev")["conll"] > 95
    result = escr_jax.load(tmp_path / "run").predict(["a flood hit kelm in 70 ."])
    found = {m.text for c in result.clusters for m in c.mentions}
    assert found - {"hit"} == {"flood"}  # The bundled reader may add the verb.


def test_accurate_learns_a_users_documents(flags, tiny, documents_file, score, tmp_path, capsys):
    more = ["--config.steps=80", f"--config.cross_encoder={tiny}"]
    assert train.main(["--config=accurate", *flags, *more]) == 0
    assert "Training the cross-encoder" in capsys.readouterr().err
    assert score(documents_file, "dev")["conll"] > 95


def test_accurate_learns_from_labelled_news_too(tiny, documents_file, jsonl, tmp_path):
    def report(n, place):
        text = f"a fire hit {place} in {n} ."
        return {"text": text, "words": [[2, 6, f"{place}/main", "happened"]]}

    file = jsonl("news.jsonl", *(report(n, place) for n in range(4) for place in ("orsa", "kelm")))
    news = read_labelled_news(file.parent, KINDS, "news")
    keys = {"encoder": str(tiny), "cross_encoder": str(tiny), "data": str(documents_file)}
    config = read_config("accurate").replace(keys | {"steps": 4, "cross_news_passages": 4})
    config = config.replace({"cross_recalled_passages": 2})
    model = AccurateModel(config, find_encoder(config.encoder))

    source = NewsPassages(model.passage_encoder, news, LabelledNews("none", (), {}))
    (passage,) = source.draw(1, True, np.random.default_rng(0))
    places = np.array([source.words.sentences[s][3] for s in passage])
    batch, size = source.collate([passage]), len(passage)
    assert set(places) == {"orsa", "kelm"}
    assert (batch["label"][0, :size, :size] == (places[:, None] == places)).all()
    assert (batch["importance"] > 0).sum() == size * (size - 1) // 2

    before, task = (
        float(model.cross_encoder.bias[0]),
        news_task(model, news, read_labelled(config)[0]),
    )
    fit(task, config.cross_config(), tmp_path / "run")
    assert float(model.cross_encoder.bias[0]) != before

    jsonl("few.jsonl", report(0, "orsa"))
    config = config.replace({"cross_news": str(tmp_path), "cross_news_prefix": "few"})
    with pytest.raises(InputError, match="no happening has three"):
        train_accurate(config, tmp_path / "few")
    assert not (tmp_path / "few").exists()


def test_a_teacher_tags_the_sentences_that_have_no_labels(tiny, documents_file, tmp_path):
    keys = {"student": "student", "teacher": str(tiny), "steps": 80, "detectors": 1}
    config = read_config("fast").replace(keys)
    labelled = read_documents(documents_file, Reading(mentions="gold")).documents
    extra = "a flood hit kelm in 777 ."
    partly = [replace(d, text=d.text + extra, annotated=((0, len(d.text)),)) for d in labelled]
    model = FastModel(config, find_encoder(config.encoder))
    assert teach(model, labelled, (), tmp_path) == {}
    ((forms, tags),) = teach(model, partly, (), tmp_path).items()
    assert (forms, tags.argmax(1).tolist()) == (tuple(extra.split()), [0, 1, 0, 0, 0, 0, 0])


def test_the_tagger_learns(flags, tmp_path, capsys):
    def sentence(tokens, verb, agent, patient):
        args = [["V", verb, verb + 1], ["ARG0", *agent], ["ARG1", *patient]]
        upos = ["VERB" if i == verb else "X" for i in range(len(tokens))]
        return {"tokens": tokens, "upos": upos, "predicates": [{"index": verb, "args": args}]}

    active = sentence(["a", "fire", "hit", "orsa"], 2, (0, 2), (3, 4))
    passive = sentence(["kelm", "was", "hit", "by", "fire"], 2, (3, 5), (0, 1))
    for split in ("train", "dev"):
        (tmp_path / f"{split}.jsonl.gz").write_bytes(
            gzip.compress(json.dumps([active, passive] * 8).encode())
        )
    more = [f"--config.data={tmp_path}", "--config.steps=80", "--config.learning_rate=1e-2"]
    assert train.main(["--config=roles", *flags, *more]) == 0
    (found,) = escr_jax.load(tmp_path / "run").tag("kelm was hit by fire")
    assert (found.start, found.arguments) == (9, (("ARG1", 0, 4), ("ARG0", 13, 20)))
    assert (
        experiments.main(["role-scores", f"--model={tmp_path / 'run'}", f"--data={tmp_path}"]) == 0
    )
    assert "| verbs      |   100.0 |" in capsys.readouterr().out
