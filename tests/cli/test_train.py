import json
import shutil
import sys

import pytest
from scipy.special import logit

import escr_jax
from escr_jax.cli import experiments, train
from escr_jax.corpus import Article
from escr_jax.formats.config_files import PACKAGED, read_config
from escr_jax.papers.ors.tables import stored_scores


@pytest.fixture
def flags(tiny, articles_file, tmp_path):
    return [
        f"--workdir={tmp_path / 'run'}",
        f"--config.data={articles_file}",
        f"--config.encoder={tiny}",
        "--config.steps=3",
        "--config.evaluations=1",
    ]


def test_training_learns_the_task(trained):
    last = json.loads((trained / "metrics.jsonl").read_text().splitlines()[-1])
    assert last["dev_ari_macro"] > 0.9


@pytest.mark.parametrize("name", sorted(path.stem for path in PACKAGED.glob("sentences*.py")))
def test_every_sentence_config_trains_into_a_model(name, flags, tmp_path):
    assert train.main([f"--config=configs/{name}.py", *flags]) == 0
    result = escr_jax.load(tmp_path / "run").predict(["a fire hit orsa", "a flood hit kelm"])
    assert sorted(m.sentence_no for c in result.clusters for m in c.mentions) == [1, 2]


@pytest.mark.parametrize(
    "name",
    ["ors", *(f"sentences_{n}" for n in ("small", "albert_base", "bert_large", "albert_xxlarge"))],
)
def test_a_papers_config_runs_the_papers_method(name):
    config = read_config(name)
    assert (config.classifier, config.rescoring, config.clustering) == ("cls", "votes", "greedy")
    assert (config.threshold, config.reward, config.penalty, config.tune) == (0.5, 0.8, 0.8, False)


@pytest.mark.parametrize("name", ["sentences_bert_large", "sentences_albert_xxlarge"])
def test_the_papers_settings(name):
    config = read_config(name)
    assert (config.max_length, config.batch_size, config.epochs) == (115, 16, 4)
    assert (config.learning_rate, config.warmup, config.clip) == (2e-5, 0, 1)
    assert (config.weight_decay, config.tuning) == (0, "full")


def test_the_cross_encoder_learns_the_task_through_adapters(flags, tmp_path):
    more = ["--config.steps=300", "--config.learning_rate=5e-3", "--config.save_every=300"]
    assert train.main(["--config=sentences_small", *flags, *more]) == 0
    lines = (tmp_path / "run" / "metrics.jsonl").read_text().splitlines()
    assert json.loads(lines[-1])["dev_pair_accuracy"] > 0.9


def test_short_articles_select_the_model_and_all_are_scored(flags, articles_file, jsonl, tmp_path):
    long = json.loads(articles_file.read_text().splitlines()[0])
    short = {"id": "short", "sentences": long["sentences"][:2], "event_clusters": [[1, 2]]}
    jsonl("train-all.jsonl", long)
    jsonl("dev-all.jsonl", long, short)
    more = [f"--config.data={tmp_path}", "--config.dev_sentences=2"]
    assert train.main(["--config=ors", *flags, *more]) == 0
    last = json.loads((tmp_path / "run" / "metrics.jsonl").read_text().splitlines()[-1])
    scored = stored_scores(tmp_path / "run", "dev")["all"]
    assert [len(article.labels) for article in scored] == [4, 2]
    assert last["dev_pair_accuracy"] == (scored[1].pairs.probability[0] > 0.5)


def test_a_partner_has_its_share_of_the_odds_in_short_articles(flags, trained, tmp_path, capsys):
    more = [f"--config.partner={trained}", "--config.partner_sentences=2"]
    more.append("--config.classifier=context")  # as in the released recipe
    assert train.main(["--config=sentences", *flags, *more]) == 0
    assert "scored without" in capsys.readouterr().err
    model, texts = escr_jax.load(tmp_path / "run"), ("a fire hit orsa", "a flood hit kelm", "fire")
    articles = [Article(n, texts[:n], (1, 2, 3)[:n]) for n in (3, 2)]
    long, short = (pairs.probability for pairs in model.score(articles))
    alone = [pairs.probability for pairs in model.pairs(articles).score()]
    theirs = escr_jax.load(trained).score(articles[1:])[0].probability
    assert long.tolist() == alone[0].tolist()
    assert logit(short) == pytest.approx(0.75 * logit(alone[1]) + 0.25 * logit(theirs), abs=1e-3)


def test_the_final_model_trains_on_all_articles(flags, capsys):
    assert train.main(["--config=sentences_mlp", *flags, "--config.holdout", "false"]) == 0
    assert "240 pairs from 40 articles" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--config.stesp=3", "Did you mean steps?"),
        ("--config.steps=many", "steps: 'many' is not allowed. Give a whole number from 0 up"),
        ("--config.steps=-1", "steps: -1 is not allowed"),
        ("--config.learning_rate=nan", "learning_rate: nan is not allowed"),
        ("--config.tuning=half", "one of full, lora, frozen"),
        ("--config.clean=maybe", "true or false"),
        ("--config.dev_sentences=3", "every dev article has over 3"),
        ("--config.partner=roles", "not a sentence model that works alone"),
        ("--config.seed", "has no value"),
        ("--config.data=", "Add --config.data=PATH"),
        ("--config.data=absent.json", "absent.json: cannot be read"),
        ("--config.encoder=./absent", "no such folder"),
        ("--config=sentences_smal", "Did you mean sentences_small?"),
        ("--wordkir=x", "Did you mean --workdir?"),
        ("stray", "stray is not a flag"),
    ],
)
def test_bad_flags_leave_no_workdir(flag, message, flags, refused, tmp_path):
    assert message in refused(train, "--config=sentences_mlp", *flags, flag)
    assert not (tmp_path / "run").exists()


def test_an_encoder_that_cannot_be_downloaded(flags, python):
    absent = "--config.encoder=nobody/nothing"
    done = python("train.py", "--config=sentences_mlp", *flags, absent, HF_HUB_OFFLINE="1")
    assert done.returncode == 2
    (message,) = done.stderr.splitlines()
    assert "'nobody/nothing': not a folder, and it cannot be downloaded" in message


def test_a_broken_config_file_names_its_line(flags, refused, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("from escr_jax.config import *\nconfig = SentenceConfig(stesp=1)\n")
    assert "mine.py, line 2" in refused(train, f"--config={file}", *flags)


def test_a_workdir_holds_one_run(flags, refused, articles_file, tmp_path):
    copy = shutil.copy(articles_file, tmp_path / "copy.json")
    flags = ["--config=sentences_mlp", *flags, f"--config.data={copy}"]
    assert train.main(flags) == 0
    assert "seed is 0, and now that is 1" in refused(train, *flags, "--config.seed=1")
    assert train.main([*flags, f"--config.data={articles_file}"]) == 0  # It is the same data.
    assert escr_jax.load(tmp_path / "run").config.data == str(articles_file)
    copy.write_text(copy.read_text().replace("orsa", "kelm"))
    assert "data's digest" in refused(train, *flags)


def test_the_advice_after_running_out_of_memory_works(flags, tmp_path, refused, monkeypatch):
    def full(*_):
        raise RuntimeError("RESOURCE_EXHAUSTED")

    with monkeypatch.context() as patch:
        patch.setattr("escr_jax.papers.ors.training.fit", full)
        advice = refused(train, "--config=sentences_mlp", *flags)
    assert "--config.accumulate, or --config.remat=true" in advice
    more = ["--config.accumulate=2", "--config.remat=true", "--config.save_every=1"]
    assert train.main(["--config=sentences_mlp", *flags, *more]) == 0
    assert escr_jax.load(tmp_path / "run").config.accumulate == 2


def test_tensorboard_is_asked_for_before_training(flags, refused, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorboard.summary", None)
    message = refused(train, "--config=sentences_mlp", *flags, "--config.tensorboard=true")
    assert 'pip install ".[tensorboard]"' in message
    assert not (tmp_path / "run").exists()


def test_the_experiments(trained, flags, tmp_path, capsys):
    def run(*arguments):
        assert experiments.main(list(map(str, arguments))) == 0
        lines = capsys.readouterr().out.splitlines()[2:]
        return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]

    log = [json.loads(line) for line in (trained / "metrics.jsonl").read_text().splitlines()]
    best = max(log, key=lambda line: line.get("dev_ari_macro", -1))
    assert run("ors-table3", trained)[0][2] == f"{best['dev_pair_accuracy']:.3f}"
    table4 = {row[2]: row[3] for row in run("ors-table4", trained)}
    assert {"CC", "w/oRS+C", "w/RS+C"} < table4.keys()
    assert table4["as configured"] == f"{best['dev_ari_macro']:.3f}"

    run("ors-figure2", trained, f"--output={tmp_path / '2.png'}")
    curve = run("ors-figure1", "--config=sentences_mlp", *flags, f"--output={tmp_path / '1.png'}")
    assert [row[1] for row in curve] == ["25%", "50%", "75%", "100%"]
    assert all((tmp_path / name).read_bytes()[1:4] == b"PNG" for name in ("1.png", "2.png"))
