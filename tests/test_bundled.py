"""The bundled models: where they come from, and `accurate` at work."""

import json
import random

import pytest
from huggingface_hub import try_to_load_from_cache

import escr_jax
from escr_jax.cli import eval as eval_command
from escr_jax.cli import predict
from escr_jax.formats.config_files import read_config
from escr_jax.formats.hub import WEIGHTS
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.reading import read_documents
from escr_jax.formats.model_folder import BUNDLED, read_manifest, read_weights


@pytest.mark.parametrize(
    "name",
    [
        *("fast", "accurate", "news", "roles", "ors", "sentences", "student", "skimmer"),
        *("multilingual", "multilingual_reader", "glossary"),
    ],
)
def test_a_config_has_the_settings_of_its_bundled_model(name):
    stored, config = read_manifest(BUNDLED / name).config, read_config(name)
    filled = {"data": stored.data}
    if name in ("news", "student"):
        filled["corpus"] = stored.corpus
    if name == "student":
        filled["start"] = stored.start
    if name == "accurate":
        assert config.cross_encoder == f"{stored.cross_encoder}@{stored.cross_revision}"
        filled |= {k: getattr(stored, k) for k in ("cross_encoder", "cross_revision", "cross_news")}
    assert config.replace(filled) == stored
    assert read_weights(BUNDLED / name)  # which checks their digest


def test_faster_is_another_name_for_fast():
    assert escr_jax.load("faster").model.name == "fast"


@pytest.mark.parametrize(
    ("corpus", "split", "floor"),
    [
        ("ecbplus", ["--split=dev"], 79.3),
        ("gvc/dev.jsonl", [], 66.0),
    ],
)
def test_the_floors_of_fast(corpus, split, floor, data, tmp_path, capsys):
    """Each bar is a point and a half under today's score, as hardware moves it a little."""
    output = tmp_path / "events.json"
    assert predict.main([f"--input={data(corpus)}", f"--output={output}", *split]) == 0
    assert eval_command.main([f"--gold={data(corpus)}", f"--pred={output}", "--json", *split]) == 0
    assert json.loads(capsys.readouterr().out)["conll"] > floor


def test_accurate_finds_the_same_events_in_any_order_and_under_any_names(root):
    config = read_manifest(BUNDLED / "accurate").config
    if not try_to_load_from_cache(config.cross_encoder, WEIGHTS, revision=config.cross_revision):
        pytest.skip("its encoders are a 1.9 GB download: predict once with --model=accurate")
    model = escr_jax.load("accurate")
    documents = read_documents(root / "examples" / "articles.csv", Reading()).documents
    records = [{"text": d.text, "date": d.date} for d in documents]

    def events(given):
        clusters = model.predict(given).clusters
        return {
            frozenset((given[m.doc]["text"], m.start, m.text) for m in c.mentions) for c in clusters
        }

    found = events(records)
    assert found == events(random.Random(0).sample(records, len(records)))
    quakes = [event for event in found if any(text == "earthquake" for *_, text in event)]
    assert sorted(len({article for article, *_ in event}) for event in quakes) == [1, 5]
    assert all("quake" in {text for *_, text in event} for event in quakes)
