import json

import pytest

from escr_jax.cli import eval as command
from escr_jax.formats.inputs.ecbplus import read_ecbplus

TEXT = "A quake hit Aceh; it (the quake) was felt."
QUAKE, HIT, IT, AGAIN = (2, 7), (8, 11), (18, 20), (26, 31)


def gold(name, **clusters):
    mentions = [
        {"start": a, "end": b, "cluster": c} for c, spans in clusters.items() for a, b in spans
    ]
    return {"id": name, "text": TEXT, "mentions": mentions}


def prediction(*clusters):
    keys = ("doc", "start", "end")
    mentions = [[dict(zip(keys, span, strict=True)) for span in members] for members in clusters]
    return {"format": 1, "clusters": [{"mentions": members} for members in mentions]}


@pytest.fixture
def files(jsonl):
    key = jsonl("gold.jsonl", gold(1, q=[QUAKE, IT, AGAIN], h=[HIT]), gold("b", q=[QUAKE]))
    response = prediction([("1", *QUAKE), (1, *AGAIN), ("b", *QUAKE)], [(1, *IT), (1, *HIT)])
    return [f"--gold={key}", f"--pred={jsonl('pred.json', response)}"]


@pytest.fixture
def score(capsys):
    def scored(*flags):
        assert command.main([*map(str, flags), "--json"]) == 0
        out, err = capsys.readouterr()
        return json.loads(out), err

    return scored


def test_scopes_and_singletons(files, score):
    assert score(*files)[0]["muc"]["recall"] == pytest.approx(200 / 3)
    assert score(*files, "--scope=document")[0]["muc"]["recall"] == 50
    assert score(*files, "--nosingletons")[0]["mentions"]["precision"] == 80


@pytest.mark.parametrize("scope", ["corpus", "document"])
def test_scorch_scores_the_exported_files_the_same(data, jsonl, score, tmp_path, scope):
    from scorch import conll, scores

    mentions = [m for d in read_ecbplus(data("ecbplus"), "dev") for m in d.mentions]
    clusters = {}
    for n, m in enumerate(mentions[20:]):  # some missed, some with other borders
        clusters.setdefault(m.text.lower(), []).append(
            (m.doc, m.start, m.end - (n % 9 == 0 and m.end - m.start > 1))
        )
    path = jsonl("pred.json", prediction(*clusters.values()))
    flags = [f"--gold={data('ecbplus')}", "--split=dev", f"--pred={path}", f"--scope={scope}"]
    ours, _ = score(*flags, f"--conll={tmp_path}")
    files = [tmp_path / "gold.conll", tmp_path / "pred.conll"]
    assert score("--gold", files[0], "--pred", files[1])[0]["conll"] == pytest.approx(ours["conll"])
    parsed = (next(iter(conll.parse_file(file.read_text().splitlines())))[1] for file in files)
    sides = [[set(cluster) for cluster in side.values()] for side in parsed]
    for name, metric in (("muc", scores.muc), ("bcubed", scores.b_cubed), ("ceafe", scores.ceaf_e)):
        assert [100 * x for x in metric(*sides)] == pytest.approx(list(ours[name].values()))


def test_mentions_outside_the_listed_sentences_are_set_aside(data, jsonl, score):
    document = next(d for d in read_ecbplus(data("ecbplus"), "dev") if d.text.startswith("http"))
    first = document.mentions[0]
    path = jsonl("pred.json", prediction([(first.doc, 0, 4), (first.doc, first.start, first.end)]))
    scores, notes = score(f"--gold={data('ecbplus')}", "--split=dev", f"--pred={path}")
    assert scores["mentions"]["precision"] == 100
    assert "1 predicted mentions outside the listed sentences" in notes


@pytest.mark.parametrize(
    ("response", "message"),
    [
        (prediction([("c", *HIT)]), "document 'c': the gold data has no such id"),
        (prediction([("b", 2, 99)]), "2-99 of document 'b' does not fit the gold text"),
        (
            prediction([("b", *HIT)], [("b", *HIT)]),
            "cluster 1: the mention 8-11 of document 'b' is in cluster 0",
        ),
        (prediction([("b", "2", 7)]), "not a prediction on documents"),
        (prediction() | {"format": 99}, "has format 99"),
        ({"id": 1, "pred_clusters": [[1]]}, "but for the Articles form"),
    ],
)
def test_a_prediction_that_does_not_fit(files, jsonl, refused, response, message):
    assert message in refused(command, files[0], f"--pred={jsonl('bad.json', response)}")


def test_articles_with_a_documents_prediction(files, articles_file, refused):
    message = refused(command, f"--gold={articles_file}", files[1])
    assert "Articles form" in message
    assert "Documents form" in message
