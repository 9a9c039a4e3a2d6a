import json
import shutil

import pytest

import escr_jax
from benchmarks.real_news.invented import Inventor
from escr_jax.cli import predict, train
from escr_jax.formats.model_folder import BUNDLED
from escr_jax.formats.records import json_lines

ODD = "Greetings from the Zorbex kitchen"  # Only these labels call it furniture.


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "news").mkdir()
    inventor = Inventor(1)
    for n in range(4):
        events = [
            inventor.event(scenario, 9) for scenario in inventor.scenarios[n::6] for _ in "ab"
        ]
        rows = [inventor.report(event, 4) for event in events for _ in "ab"]
        for row in rows:
            size = len(row["text"])
            row["text"] += f"\n{ODD}"
            row["furniture"] = [[0, size, False], [size + 1, len(row["text"]), True]]
        rows[0]["words"][0][3] = "no event"
        (tmp_path / "news" / f"{n}.jsonl").write_text(json_lines(rows))
    return tmp_path / "news"


def test_a_news_model_learns_a_users_labels_and_serves_fast(folder, tmp_path, refused):
    run = tmp_path / "run"
    keys = {"data": folder, "steps": 150, "passes": 2, "batch_size": 128, "folds": 2}
    flags = [f"--config.{key}={value}" for key, value in keys.items()]
    assert train.main(["--config=news", f"--workdir={run}", *flags]) == 0
    assert "Try fast" in refused(predict, f"--input={folder / '0.jsonl'}", f"--model={run}")

    manifest = shutil.copytree(BUNDLED / "fast", tmp_path / "fast") / "model.json"
    fields = json.loads(manifest.read_text())
    fields["config"]["news"] = str(run)
    manifest.write_text(json.dumps(fields))
    texts = [
        "A fire destroyed a grain warehouse in Tessick on Monday.",
        f"The grain warehouse in Tessick was destroyed by Monday's fire.\n{ODD}",
        "Nurses in Kelm went on strike.",
    ]
    result = escr_jax.load(manifest.parent).predict(texts)
    assert [d.story for d in result.documents] == [0, 0, 1]
    assert result.documents[1].passed_over == ((len(texts[1]) - len(ODD), len(texts[1])),)
    assert [c.documents for c in result.clusters if c.label == "fire"] == [2]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ({"words": [[0, 99, None, None]]}, "line 1: the label [0, 99, None, None] is outside"),
        ({"words": [[0, 4, "a", "done"]]}, "'done' is no status"),
        ({"furniture": [[0, 4]]}, "its labels are malformed"),
        ({"furniture": [[0, 4, False]]}, "too few of its files have the label 'furniture'"),
    ],
)
def test_bad_labels_are_named(labels, cause, jsonl, tmp_path, refused):
    data = jsonl("a.jsonl", {"text": "Fire spread."} | labels).parent
    flags = ["--config=news", f"--workdir={tmp_path / 'run'}", f"--config.data={data}"]
    assert cause in refused(train, *flags)
