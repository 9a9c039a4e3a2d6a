import csv
import json
import shutil

import pytest

import escr_jax
from escr_jax.cli import eval as eval_command
from escr_jax.cli import predict

SENTENCES = ["a fire hit orsa", "a strike began in kelm", "orsa was hit by fire"]


@pytest.fixture
def run(trained, capsys):
    def predicted(path, *flags):
        assert predict.main([f"--input={path}", f"--model={trained}", *flags]) == 0
        out, err = capsys.readouterr()
        return [json.loads(line) for line in out.splitlines()], err

    return predicted


def test_the_organisers_formats(run, jsonl):
    path = jsonl(
        "in.jsonl",
        {"id": 7, "sentences": SENTENCES, "sentence_no": [1, 2, 30]},
        {"url": "u\ud83d", "sentences": ["alone"], "event_clusters": "never read"},
        {"id": "empty", "sentences": []},
    )
    assert run(path)[0] == [
        {"id": 7, "pred_clusters": [[1, 30], [2]]},
        {"url": "u\ud83d", "pred_clusters": [[1]], "event_clusters": [[1]]},
        {"id": "empty", "pred_clusters": []},
    ]
    assert run(path, "--limit=1", "--threshold=1")[0][0]["pred_clusters"] == [[1], [2], [30]]
    assert run(jsonl("none.jsonl"))[0] == []


def test_predict_then_eval_on_a_split(run, articles_file, tmp_path, capsys):
    output = tmp_path / "new" / "dev.jsonl.gz"
    assert run(articles_file, "--split=dev", f"--output={output}")[0] == []
    flags = [f"--gold={articles_file}", f"--pred={output}", "--split=dev", "--json"]
    assert eval_command.main(flags) == 0
    assert json.loads(capsys.readouterr().out)["ari"]["macro"] > 0.9


def test_cut_sentences_are_reported(run, jsonl):
    _, messages = run(jsonl("in.jsonl", {"id": 1, "sentences": ["fire " * 900, "a", "b"]}))
    assert "1 of 3 sentences have more than 256 tokens" in messages


def test_articles_in_another_language_are_reported(run, jsonl):
    german = ["Ein Feuer hat in der Nacht eine Mühle zerstört.", "Niemand wurde dabei verletzt."]
    english = {"id": "en", "sentences": ["A fire destroyed a mill in the night."]}
    predictions, err = run(jsonl("in.jsonl", english, {"id": "de", "sentences": german}))
    assert len(predictions) == 2
    assert "1 of 2 articles are not English (first: 'de'" in err
    assert "not English" not in run(jsonl("in.jsonl", english))[1]


def test_csv_holds_no_formula(run, jsonl, tmp_path):
    path = jsonl("in.jsonl", {"id": "@a", "sentences": ['=1+1, "x"\ny']})
    run(path, f"--output={tmp_path / 'out.csv'}")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file)
    assert (row["doc"], row["sentence"]) == ("'@a", '\'=1+1, "x"\ny')


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--model=absent", "no such folder or bundled model"),
        ("--model=docs", "has no model.json"),
        ("--inptu=x", "Did you mean --input?"),
        ("--threshold=2", "not a probability"),
        ("--limit=0", "Give 1 or more"),
        ("--split=test", "train and dev only"),
        ("--encoding=klingon", "no such encoding"),
        ("--input=absent.json", "cannot be read"),
        ("--output=docs", "this is a folder"),
        ("--output=LICENSE/out.json", "cannot be written"),
    ],
)
def test_faults_leave_the_output_alone(flag, message, articles_file, tmp_path, refused, trained):
    output = tmp_path / "out.json"
    output.write_text("earlier")
    flags = [f"--input={articles_file}", f"--output={output}", f"--model={trained}", flag]
    assert message in refused(predict, *flags)
    assert output.read_text() == "earlier"


def test_the_input_is_never_overwritten(articles_file, refused):
    flags = [f"--input={articles_file}", f"--output={articles_file}"]
    assert "this is the input" in refused(predict, *flags)


@pytest.mark.parametrize(
    ("file", "edit", "message"),
    [
        ("model.json", lambda b: b.replace(b'"format": 1', b'"format": 99'), "has format 99"),
        ("model.json", lambda b: b[:50], r"model\.json: missing or damaged"),
        ("model.json", lambda b: b.replace(b"sha256:", b"sha256:0"), "weights are not those"),
        ("model.json", lambda b: b.replace(b'"context"', b'"mlp"'), "hidden.bias is missing"),
        ("weights.safetensors", lambda b: b[:-9], "safetensors: missing or damaged"),
    ],
)
def test_a_damaged_model_is_refused(trained, tmp_path, file, edit, message):
    for name in ("model.json", "weights.safetensors"):
        shutil.copy(trained / name, tmp_path)
    (tmp_path / file).write_bytes(edit((tmp_path / file).read_bytes()))
    with pytest.raises(escr_jax.InputError, match=message):
        escr_jax.load(tmp_path)


def test_the_python_interface(trained):
    model = escr_jax.load(trained)
    result = model.predict(SENTENCES)
    assert [[m.text for m in c.mentions] for c in result.clusters] == [
        SENTENCES[::2],
        SENTENCES[1:2],
    ]
    text = "\n".join(SENTENCES)
    assert all(text[m.start : m.end] == m.text for c in result.clusters for m in c.mentions)
    assert model.predict([SENTENCES]) == model.predict({"sentences": SENTENCES}) == result
    assert model.predict([]).clusters == ()
    with pytest.raises(escr_jax.InputError, match="article 1: 5 is not an object"):
        model.predict([SENTENCES, 5])


def test_the_bundled_model_on_the_examples(root, capsys):
    examples = root / "examples" / "articles.jsonl"
    assert predict.main([f"--input={examples}"]) == 0
    predicted = [json.loads(line)["pred_clusters"] for line in capsys.readouterr().out.splitlines()]
    gold = [json.loads(line)["event_clusters"] for line in examples.read_text().splitlines()]
    assert predicted == gold
