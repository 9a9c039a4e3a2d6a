"""The scores of a prediction on real news. docs/real-news.md says what each one means."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import date
from statistics import mean
from typing import NamedTuple, TypeAlias

from benchmarks.real_news.articles import Row
from escr_jax.news.vectors.terms import term_of
from escr_jax.text.words import split_words

# A judgement is a value from 0 to 1, after the happening or article that it is about.
Judgements: TypeAlias = list[tuple[str, float]]

_BIGGEST, _FIRST = 10, 30
_LONGEST_TITLE = 90
_OPENING = 8  # mentions, or about two sentences


class _Word(NamedTuple):
    doc: str
    label: str
    cluster: int | None  # the position of the one with the shortest mention over it

    @property
    def happening(self) -> str | None:
        return self.label.split("/")[0] if "/" in self.label else None


def _words(period: Row, prediction: Row) -> list[_Word]:
    mentions = defaultdict(list)
    for n, cluster in enumerate(prediction["clusters"]):
        for m in cluster["mentions"]:
            mentions[m["doc"]].append((m["end"] - m["start"], m["start"], m["end"], n))
    words = []
    for doc, start, end, label, *_ in period["words"]:
        over = [m for m in mentions[doc] if m[1] < end and start < m[2]]
        words.append(_Word(doc, label, min(over)[3] if over else None))
    return words


def _with_f1(recall: float, precision: float) -> dict[str, float]:
    f1 = 2 * recall * precision / (recall + precision or 1)
    return {"recall": 100 * recall, "precision": 100 * precision, "f1": 100 * f1}


def _mean_of(judgements: Judgements) -> float:
    return mean([value for _, value in judgements] or [0])


def _links(words: list[_Word]) -> dict[str, Judgements]:
    recalls: Judgements = []
    precisions: Judgements = []
    for word in words:
        if not word.happening:
            continue
        others = [other for other in words if other.doc != word.doc]
        linked = [other for other in others if other.cluster == word.cluster is not None]
        if same := sum(other.label == word.label for other in others):
            recall = sum(other.label == word.label for other in linked) / same
            recalls.append((word.happening, recall))
        if linked:
            precision = mean(other.happening == word.happening for other in linked)
            precisions.append((word.happening, precision))
    return {"recall": recalls, "precision": precisions}


def _front_page(words: list[_Word]) -> int:
    reports = sorted({(word.happening, word.doc) for word in words if word.happening})
    biggest = Counter(happening for happening, _ in reports).most_common(_BIGGEST)
    held = Counter(word.cluster for word in words)
    own = Counter((word.happening, word.cluster) for word in words)
    return sum(any(2 * own[name, n] > held[n] for n in range(_FIRST)) for name, _ in biggest)


def _holds(field: str, found: str, truth: str) -> bool:
    if field == "date":
        whole = len(found) == len(truth)
        return whole and abs((date.fromisoformat(found) - date.fromisoformat(truth)).days) <= 1
    return len(found) <= _LONGEST_TITLE and bool(re.search(truth, found, re.IGNORECASE))


def _facts(period: Row, prediction: Row, words: list[_Word]) -> dict[str, Judgements]:
    right: dict[str, Judgements] = {"title": [], "date": [], "place": []}
    for happening, known in period["facts"].items():
        own = Counter(
            w.cluster for w in words if w.happening == happening and w.cluster is not None
        )
        event = prediction["clusters"][min(own, key=lambda n: (-own[n], n))] if own else {}
        for field, truth in known.items():
            right[field].append((happening, _holds(field, event.get(field) or "", truth)))
    return right


def _judged(words: list[_Word]) -> list[_Word]:
    return [word for word in words if word.label not in ("?", "B")]


def event_judgements(period: Row, prediction: Row) -> dict[str, Judgements]:
    """Returns the judgements whose mean is each share of `event_scores`.

    Page furniture has no happening, so its judgements name their article.
    """
    words = _words(period, prediction)
    furniture: Judgements = [(w.doc, w.cluster is not None) for w in words if w.label == "B"]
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
        row | {"mentions": [m for cluster_id in row["clusters"] for m in mentions[cluster_id]]}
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
    return [(word.happening, word.cluster is not None) for word in words if word.happening]


def _repeats(period: Row, prediction: Row) -> int:
    """Returns how many of the first rows are mainly of a happening that an earlier row shows."""
    shown = []
    for position, happenings in happenings_by_row(period, prediction).items():
        counts = Counter(happening for happening in happenings if happening)
        if position < _FIRST and counts:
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


def _shares_a_word(found: str, answers: list[str]) -> bool:
    terms = [{term_of(word) for word in split_words(text).forms} for text in (found, *answers)]
    return any(terms[0] & other - {""} for other in terms[1:])


def coder_scores(gold: Mapping[str, Row], prediction: Row) -> dict[str, float]:
    """The share of articles whose main event agrees with a coder, where any gave an answer.

    An article's main event is the most important of those that its first mentions are of.
    """
    mentions = defaultdict(list)
    for n, cluster in enumerate(prediction["clusters"]):
        for m in cluster["mentions"]:
            mentions[m["doc"]].append((m["start"], n))
    right = defaultdict(list)
    for doc, coded in gold.items():
        opening = [n for _, n in sorted(mentions[doc])[:_OPENING]]
        event = prediction["clusters"][min(opening)] if opening else {}
        found = {"who": " ".join(event.get("actors", ())), "what": event.get("title")}
        for question, own in (found | {"where": event.get("place")}).items():
            if answers := [a["text"] for a in coded[question]["annotated"] if a.get("text")]:
                right[question].append(_shares_a_word(own or "", answers))
        if days := [a["parsed"][:10] for a in coded["when"]["annotated"] if a.get("parsed")]:
            right["when"].append(any(_holds("date", event.get("date") or "", day) for day in days))
    return {question: 100 * mean(own) for question, own in sorted(right.items())}


def story_scores(gold: Mapping[str, str], prediction: Row) -> dict[str, float]:
    """B³ over articles. One that the prediction lacks is a story of its own."""
    found = {document["id"]: document["story"] for document in prediction["documents"]}
    pairs = [(story, found.get(doc, doc)) for doc, story in gold.items()]
    both, golds, founds = Counter(pairs), Counter(gold.values()), Counter(f for _, f in pairs)
    recall = mean(both[pair] / golds[pair[0]] for pair in pairs)
    precision = mean(both[pair] / founds[pair[1]] for pair in pairs)
    return _with_f1(recall, precision) | {"stories": len(founds), "gold_stories": len(golds)}
