"""The bundled `multilingual` model reads and links several languages. All texts are invented."""

import json
from dataclasses import replace

import numpy as np
import pytest

import escr_jax
from escr_jax.cli import train
from escr_jax.config import GlossaryConfig
from escr_jax.corpus import Document
from escr_jax.news.link.languages import with_matched_names
from escr_jax.news.read.cleaning import split_pages
from escr_jax.news.read.glossing import Glossary
from escr_jax.news.run import Run
from escr_jax.text.words import split_words

EVENTS = {
    "bus": ("accident", "2024-03-12", "Portugal", 9, 24),
    "march": ("protest", "2024-03-11", "United Kingdom", None, None),
    "fire": ("fire", "2024-03-12", "Egypt", 4, 15),
}


@pytest.fixture(scope="module")
def multilingual():
    return escr_jax.load("multilingual")


@pytest.fixture(scope="module")
def articles(root):
    lines = (root / "examples" / "languages.jsonl").read_text("utf-8").splitlines()
    return {row["id"]: row for row in map(json.loads, lines)}


def facts(event):
    return event.kind, event.date, event.country, event.dead, event.injured


def main_event(result, name):
    number = next(document.event for document in result.documents if document.id == name)
    return next(event for event in result.events if event.id == number)


def test_reports_in_several_languages_are_one_row_in_one_story(multilingual, articles):
    result = multilingual.predict(list(articles.values()))
    assert [d.language for d in result.documents] == [name[-2:] for name in articles]
    for subject, expected in EVENTS.items():
        documents = [d for d in result.documents if d.id.startswith(subject)]
        (event,) = {main_event(result, document.id) for document in documents}
        assert facts(event) == expected
        assert len({document.story for document in documents}) == 1
    assert len(result.stories) == len(EVENTS)
    english = articles["bus-en"]
    assert main_event(result, "bus-ru").title in english["title"] + english["text"]


@pytest.mark.parametrize("language", ["es", "de", "ru", "fr", "pt", "ar", "hi"])
def test_each_language_alone_gives_the_same_facts(multilingual, articles, language):
    (name,) = (name for name in articles if name.endswith(language))
    event = main_event(multilingual.predict([articles[name]]), name)
    assert facts(event) == EVENTS[name.partition("-")[0]]


def test_a_foreign_paragraph_keeps_its_tolls(multilingual):
    text = (
        "A fire broke out at a market in Lima on Monday, and the authorities gave this account.\n"
        "El incendio del mercado dejó tres muertos y 40 heridos, según informaron los bomberos."
    )
    event = main_event(multilingual.predict([{"id": 1, "date": "2024-03-13", "text": text}]), 1)
    assert facts(event) == ("fire", "2024-03-11", "Peru", 3, 40)


def test_a_store_links_across_languages_and_traces_a_correction(multilingual, articles, tmp_path):
    store = escr_jax.Store(tmp_path / "news.db", multilingual)
    first = main_event(store.add([articles["fire-ar"]]), "fire-ar")
    assert main_event(store.add([articles["fire-hi"]]), "fire-hi").key == first.key

    store.correct(first.key, verdict="confirm")
    document = next(row for row in store.export() if row["id"] == "fire-hi")
    text, (event,) = f"{document['title']}\n{document['text']}", document["events"]
    stated = {
        fact: {text[start:end] for start, end in event[fact]["spans"]}
        for fact in ("day", "place", "injured")
    }
    assert (stated["day"], stated["injured"]) == ({"मंगलवार"}, {"१५"})
    assert "काहिरा" in stated["place"]


def test_a_gloss_is_the_nearest_word_unless_that_is_a_doubtful_name():
    words, axes = ["fire", "Ford", "London"], np.eye(3, dtype=np.float32)
    glossary = Glossary(GlossaryConfig(), axes, np.zeros(3), words, axes, np.zeros(3))
    doubtful = [0.5, 0.5, 0.7]
    states = {"пожар": axes[0], "Londres": axes[2], "Форд": doubtful, "Núñez": doubtful}
    states |= {"двадцать": axes[0], "٤٠": axes[0], "die": axes[0], ",": axes[0]}
    sentences = [split_words(" ".join(states), language="ru"), split_words("die")]
    assert glossary.glosses(sentences, [np.array(list(states.values())), axes[:1]]) == {
        **{"пожар": "fire", "Londres": "London", "Форд": "Ford", "Núñez": "Nunez"},
        **{"двадцать": "20", "٤٠": "40"},
    }


def test_a_glossary_is_fitted_and_serves_only_its_encoder(tiny, articles, tmp_path):
    (data := tmp_path / "data").mkdir()
    for file, name, key in (("english", "bus-en", "bus"), ("other", "bus-es", "english/bus")):
        row = articles[name] | {"id": key, "events": []}
        (data / f"{file}.jsonl").write_text(json.dumps(row))
    keys = {"data": data, "encoder": tiny, "width": 16}
    flags = [f"--config.{key}={value}" for key, value in keys.items()]
    assert train.main(["--config=glossary", f"--workdir={tmp_path / 'run'}", *flags]) == 0
    glossary = escr_jax.load(tmp_path / "run").glossary
    assert {"bus", "Porto"} <= set(glossary.words)
    assert "muertos" not in glossary.words

    states = np.load(tmp_path / "run" / "states" / "english.npy")
    title = split_words(articles["bus-en"]["title"], language="es")
    assert glossary.glosses([title], [states[: len(title.forms)]])["overturns"] == "overturns"

    model = escr_jax.load("fast")
    model.model.config = model.model.config.replace({"glossary": str(tmp_path / "run")})
    with pytest.raises(escr_jax.InputError, match="is not for the encoder"):
        model.predict([articles["bus-es"]])


def test_a_rare_name_in_another_script_gets_the_spelling_of_another_article(multilingual):
    texts = "Police arrested Tobias Brandvold on Monday.", "Полиция задержала Тобиаса Брандволд."
    pages = split_pages([Document(n, text) for n, text in enumerate(texts)], 120)
    english, russian = multilingual.model.read(pages, Run())
    russian = replace(russian, glosses={**russian.glosses, "Брандволд": "Brandwolt"})
    assert with_matched_names([english, russian])[1].glosses["Брандволд"] == "Brandvold"


def test_like_fires_in_two_countries_and_two_languages_stay_apart(multilingual):
    texts = [
        "Tre persone sono morte e dodici sono rimaste ferite lunedì in un incendio in una fabbrica "
        "di Napoli, ha detto la polizia.",
        "У понеділок у Харкові внаслідок пожежі на заводі загинули троє людей, ще дванадцять "
        "постраждали.",
    ]
    result = multilingual.predict([{"date": "2024-03-13", "text": text} for text in texts])
    assert {event.country for event in result.events} == {"Italy", "Ukraine"}
