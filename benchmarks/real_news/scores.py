"""Scores a prediction on real news. docs/real-news.md says what each score means.

A word's label is `happening/aspect`, in which the happening is its event and the aspect its
cluster. `B` marks page furniture, and `?` a word that could not be labelled.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import date
from statistics import mean
from typing import NamedTuple, TypeAlias

from benchmarks.real_news.articles import Row
from escr_jax.news.vectors.terms import term_of
from escr_jax.text.words import split_words

# A judgement pairs the name of a happening or an article with a value from 0 to 1.
Judgements: TypeAlias = list[tuple[str, float]]

_BIGGEST_EVENTS, _FRONT_PAGE_ROWS = 10, 30
_LONGEST_TITLE = 90
_OPENING_MENTIONS = 8  # They span about two sentences.


class _Word(NamedTuple):
    """This is a labelled word, with the predicted cluster that it falls in."""

    doc: str
    label: str
    cluster: int | None  # This is the position of the cluster with the shortest mention over it.

    @property
    def happening(self) -> str | None:
        return self.label.split("/")[0] if "/" in self.label else None


def _words(period: Row, prediction: Row) -> list[_Word]:
    mentions = defaultdict(list)
    for n, cluster in enumerate(prediction["clusters"]):
        for mention in cluster["mentions"]:
            mentions[mention["doc"]].append(
                (mention["end"] - mention["start"], mention["start"], mention["end"], n)
            )
    words = []
    for doc, start, end, label, *_ in period["words"]:
        overlapping = [span for span in mentions[doc] if span[1] < end and start < span[2]]
        words.append(_Word(doc, label, min(overlapping)[3] if overlapping else None))
    return words


def _with_f1(recall: float, precision: float) -> dict[str, float]:
    f1 = 2 * recall * precision / (recall + precision or 1)
    return {"recall": 100 * recall, "precision": 100 * precision, "f1": 100 * f1}


def _mean_of(judgements: Judgements) -> float:
    return mean([value for _, value in judgements] or [0])


def _links(words: list[_Word]) -> dict[str, Judgements]:
    """Returns each word's recall and precision, over its links to words in other articles."""
    recalls: Judgements = []
    precisions: Judgements = []
    for word in words:
        if not word.happening:
            continue
        others = [other for other in words if other.doc != word.doc]
        linked = [other for other in others if other.cluster == word.cluster is not None]
        if same_label_count := sum(other.label == word.label for other in others):
            recall = sum(other.label == word.label for other in linked) / same_label_count
            recalls.append((word.happening, recall))
        if linked:
            precision = mean(other.happening == word.happening for other in linked)
            precisions.append((word.happening, precision))
    return {"recall": recalls, "precision": precisions}


def _front_page(words: list[_Word]) -> int:
    """Returns how many of the most reported happenings have a cluster among the first 30.

    A cluster is a happening's if most of its labelled words are of that happening.
    """
    reports = sorted({(word.happening, word.doc) for word in words if word.happening})
    biggest = Counter(happening for happening, _ in reports).most_common(_BIGGEST_EVENTS)
    cluster_sizes = Counter(word.cluster for word in words)
    overlaps = Counter((word.happening, word.cluster) for word in words)
    return sum(
        any(2 * overlaps[name, n] > cluster_sizes[n] for n in range(_FRONT_PAGE_ROWS))
        for name, _ in biggest
    )


def _holds(field: str, predicted: str, truth: str) -> bool:
    """Returns whether a date is at most a day off, or a short text matches the pattern `truth`."""
    if field == "date":
        is_full_date = len(predicted) == len(truth)
        return (
            is_full_date
            and abs((date.fromisoformat(predicted) - date.fromisoformat(truth)).days) <= 1
        )
    return len(predicted) <= _LONGEST_TITLE and bool(re.search(truth, predicted, re.IGNORECASE))


def _facts(period: Row, prediction: Row, words: list[_Word]) -> dict[str, Judgements]:
    """Judges the title, date and place of the cluster that has most of each happening's words."""
    judgements: dict[str, Judgements] = {"title": [], "date": [], "place": []}
    for happening, true_facts in period["facts"].items():
        word_counts = Counter(
            word.cluster
            for word in words
            if word.happening == happening and word.cluster is not None
        )
        event = (
            prediction["clusters"][min(word_counts, key=lambda n: (-word_counts[n], n))]
            if word_counts
            else {}
        )
        for field, truth in true_facts.items():
            judgements[field].append((happening, _holds(field, event.get(field) or "", truth)))
    return judgements


def _judged(words: list[_Word]) -> list[_Word]:
    """Returns the words that are neither page furniture nor unlabelled."""
    return [word for word in words if word.label not in ("?", "B")]


def event_judgements(period: Row, prediction: Row) -> dict[str, Judgements]:
    """Returns the judgements whose mean is each share of `event_scores`.

    Page furniture has no happening, so its judgements name their article.
    """
    words = _words(period, prediction)
    furniture: Judgements = [
        (word.doc, word.cluster is not None) for word in words if word.label == "B"
    ]
    return _links(_judged(words)) | {"furniture": furniture} | _facts(period, prediction, words)


def event_scores(period: Row, prediction: Row) -> dict[str, float]:
    """Returns the scores of a prediction's `clusters`."""
    means = {
        name: _mean_of(listed) for name, listed in event_judgements(period, prediction).items()
    }
    return (
        _with_f1(means.pop("recall"), means.pop("precision"))
        | {"front_page": _front_page(_judged(_words(period, prediction)))}
        | {name: 100 * share for name, share in means.items()}
    )


def _rows_as_clusters(period: Row, prediction: Row) -> tuple[Row, Row]:
    """Returns labels with one aspect for each happening, and a prediction of one cluster a row."""
    words = [[*word[:3], re.sub("/.*", "/main", word[3])] for word in period["words"]]
    mentions = {cluster["id"]: cluster["mentions"] for cluster in prediction["clusters"]}
    rows = [
        row
        | {
            "mentions": [
                mention for cluster_id in row["clusters"] for mention in mentions[cluster_id]
            ]
        }
        for row in prediction["events"]
    ]
    return period | {"words": words}, {"clusters": rows}


def happenings_by_row(period: Row, prediction: Row) -> dict[int, list[str | None]]:
    """Returns the happening of each labelled word in a row, by the row's position in `events`.

    A generic word or one in page furniture has None, and a word labelled `?` is left out.
    """
    happenings = defaultdict(list)
    for word in _words(*_rows_as_clusters(period, prediction)):
        if word.cluster is not None and word.label != "?":
            happenings[word.cluster].append(word.happening)
    return dict(happenings)


def _found(words: list[_Word]) -> Judgements:
    """Judges whether each word of a happening is in any cluster."""
    return [(word.happening, word.cluster is not None) for word in words if word.happening]


def _repeats(period: Row, prediction: Row) -> int:
    """Returns how many of the first rows are mainly of a happening that an earlier row shows."""
    shown = []
    for position, happenings in happenings_by_row(period, prediction).items():
        counts = Counter(happening for happening in happenings if happening)
        if position < _FRONT_PAGE_ROWS and counts:
            shown.append(counts.most_common(1)[0][0])
    return len(shown) - len(set(shown))


def row_judgements(period: Row, prediction: Row) -> dict[str, Judgements]:
    """Returns the judgements whose mean is each share of `row_scores`."""
    labels, rows = _rows_as_clusters(period, prediction)
    return event_judgements(labels, rows) | {"found": _found(_words(labels, rows))}


def row_scores(period: Row, prediction: Row) -> dict[str, float]:
    """Returns the scores of a prediction's `events`, each of which is a row of a dataset.

    They are those of `event_scores`, except that all the aspects of a happening belong in one row.
    `found` is the share of the happenings' words that are in any row, and `repeats` counts the rows
    among the first 30 whose happening an earlier row has shown.
    """
    labels, rows = _rows_as_clusters(period, prediction)
    return event_scores(labels, rows) | {
        "found": 100 * _mean_of(_found(_words(labels, rows))),
        "repeats": _repeats(period, prediction),
        "rows_per_article": len(prediction["events"]) / len(period["articles"]),
    }


def _shares_a_word(predicted: str, answers: list[str]) -> bool:
    terms = [{term_of(word) for word in split_words(text).forms} for text in (predicted, *answers)]
    return any(terms[0] & other - {""} for other in terms[1:])


def coder_scores(gold: Mapping[str, Row], prediction: Row) -> dict[str, float]:
    """Returns the percentage of articles whose main event agrees with a coder, by question.

    An article's main event is the most important of those that its first mentions are of. An
    article counts only for the questions that a coder answered.
    """
    mentions = defaultdict(list)
    for n, cluster in enumerate(prediction["clusters"]):
        for mention in cluster["mentions"]:
            mentions[mention["doc"]].append((mention["start"], n))
    agreements = defaultdict(list)
    for doc, coded in gold.items():
        opening = [n for _, n in sorted(mentions[doc])[:_OPENING_MENTIONS]]
        event = prediction["clusters"][min(opening)] if opening else {}
        predicted = {"who": " ".join(event.get("actors", ())), "what": event.get("title")}
        for question, value in (predicted | {"where": event.get("place")}).items():
            if answers := [
                answer["text"] for answer in coded[question]["annotated"] if answer.get("text")
            ]:
                agreements[question].append(_shares_a_word(value or "", answers))
        if days := [
            answer["parsed"][:10] for answer in coded["when"]["annotated"] if answer.get("parsed")
        ]:
            agreements["when"].append(
                any(_holds("date", event.get("date") or "", day) for day in days)
            )
    return {question: 100 * mean(agreed) for question, agreed in sorted(agreements.items())}


def story_scores(gold: Mapping[str, str], prediction: Row) -> dict[str, float]:
    """Returns the B³ scores of the stories. An article that the prediction lacks stands alone."""
    predicted = {document["id"]: document["story"] for document in prediction["documents"]}
    pairs = [(story, predicted.get(doc, doc)) for doc, story in gold.items()]
    overlaps, gold_sizes, predicted_sizes = (
        Counter(pairs),
        Counter(gold.values()),
        Counter(story for _, story in pairs),
    )
    recall = mean(overlaps[pair] / gold_sizes[pair[0]] for pair in pairs)
    precision = mean(overlaps[pair] / predicted_sizes[pair[1]] for pair in pairs)
    return _with_f1(recall, precision) | {
        "stories": len(predicted_sizes),
        "gold_stories": len(gold_sizes),
    }
