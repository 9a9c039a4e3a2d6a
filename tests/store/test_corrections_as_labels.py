"""Corrections become labels, which train the reader further. All texts are invented."""

import pytest

import escr_jax
from benchmarks.coded_events.tallies import difference, share
from benchmarks.corrections import corrected_cells
from escr_jax.cli import store as store_command
from escr_jax.cli import train

ARTICLE = {
    "id": "mill",
    "date": "2024-03-13",
    "title": "Mill burns",
    "text": "A fire destroyed a mill in Lyon on Monday and killed two workers, aged 2 and 40. "
    "The owner resigned on Tuesday.",
}


@pytest.fixture
def corrected(fast, tmp_path):
    """Returns a store with the fire corrected and the resignation rejected, and the fire's key."""
    store = escr_jax.Store(tmp_path / "s.db", fast)
    starts = [ARTICLE["text"].index(word) for word in ("fire", "resigned")]
    mentions = [{"start": at, "end": ARTICLE["text"].index(" ", at)} for at in starts]
    clusters = store.add([ARTICLE | {"mentions": mentions}]).clusters
    key = {cluster.label: cluster.key for cluster in clusters}
    store.correct(key["resigned"], verdict="reject")
    facts = {"kind": "disaster", "date": "2024-03-11", "place": "Lyon, France", "dead": 2}
    return store, store.correct(key["fire"], **facts).key


def test_a_corrected_fact_is_traced_to_its_words(corrected):
    def words(spans):
        return [f"{ARTICLE['title']}\n{ARTICLE['text']}"[start:end] for start, end in spans]

    (document,) = corrected[0].export()
    (event,) = document["events"]
    assert (words(event["mentions"]), words(document["rejected"])) == (["fire"], ["resigned"])
    assert (event["kind"], event["day"]["value"], event["dead"]["value"]) == (
        ("disaster", "2024-03-11", 2)
    )
    assert words(event["day"]["spans"])[0].endswith("Monday")
    assert (words(event["place"]["spans"]), words(event["dead"]["spans"])) == (["Lyon"], ["two"])
    assert "injured" not in event


def test_the_reader_learns_a_correction_and_the_store_takes_it(corrected, tmp_path, refused):
    (store, key), labels, workdir = corrected, tmp_path / "labels.jsonl", tmp_path / "mine"
    assert store_command.main(["export", f"--store={store.path}", f"--output={labels}"]) == 0
    flags = [f"--config.data={labels}", f"--workdir={workdir}"]
    assert "--config=reader_corrected" in refused(train, "--config=reader", *flags)
    flags += ["--config.steps=15", "--config.learning_rate=1e-3"]
    assert train.main(["--config=reader_corrected", *flags]) == 0
    before = store.event(key)
    store.reencode(escr_jax.load(workdir))
    assert store.event(key).corrected == before.corrected
    learned = store.revert(key)
    assert (learned.kind, learned.dead, learned.corrected) == ("disaster", 2, ())


def test_the_simulated_analyst_corrects_only_what_is_wrong():
    incident = {"kinds": ["shooting"], "date": "2017-02-03", "dead": 1, "injured": 0}
    incident |= {"place": "Orsa (county)", "region": "Ohio", "point": None}
    row = {"kind": "shooting", "date": "2017-02-04", "place": "Orsa", "dead": 2, "injured": None}
    assert corrected_cells(incident, row) == {"dead": 1}
    assert difference(share(enumerate([0, 1, 0, 0])), share(enumerate([1, 1, 1, 0]))).value == 50
