"""Reads the Articles form of the AESPEN and CASE shared tasks, and their prediction format."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from escr_jax.arrays import Ints
from escr_jax.corpus import Article, Name
from escr_jax.errors import InputError
from escr_jax.formats.records import Record
from escr_jax.grouping import group
from escr_jax.limits import ARTICLE_SENTENCES, check_length
from escr_jax.progress import log
from escr_jax.text.language import foreign_language


def parse_articles(records: Sequence[Record], *, gold: bool) -> list[Article]:
    """Returns the articles, with their labels if `gold`. Otherwise the labels are not read."""
    articles = [_article(record, gold) for record in records]
    seen: dict[str, Record] = {}
    for record, article in zip(records, articles, strict=True):
        first = seen.setdefault(str(article.name), record)
        if first is not record and article.name_key == "id":
            raise record.fault(
                f"id {article.name!r} is also the id of {first.place}. Give each article its own."
            )
    return articles


def warn_of_other_languages(articles: Sequence[Article]) -> None:
    """Warns of articles in other languages. They are still clustered, as each needs a line."""
    languages = (
        (article.name, foreign_language(" ".join(article.sentences))) for article in articles
    )
    if foreign := [(name, language) for name, language in languages if language]:
        log.warning(
            "%d of %d articles are not English (first: %r, which looks like %r). The bundled "
            "models know only English, so do not trust their clusters of these.",
            *(len(foreign), len(articles), *foreign[0]),
        )


def _name(record: Record) -> tuple[str, Name]:
    for key in ("id", "url"):
        name = record.fields.get(key)
        if name is not None:
            if type(name) not in (str, int):
                raise record.fault(f'"{key}" is {name!r:.40}. Give text or a whole number.')
            return key, name
    raise record.fault('the article has no name. Add an "id" or a "url".')


def _article(record: Record, gold: bool) -> Article:
    sentences = record.fields.get("sentences")
    if not isinstance(sentences, list | tuple) or not all(isinstance(s, str) for s in sentences):
        raise record.fault(
            '"sentences" is missing or not a list of texts. '
            'An article looks like {"id": 1, "sentences": ["...", "..."]}.'
        )
    key, name = _name(record)
    record = Record(f"{record.place} ({key} {name!r})", record.fields)
    if len(sentences) > ARTICLE_SENTENCES:
        raise record.fault(
            f"the article has {len(sentences):,} sentences, and the limit is "
            f'{ARTICLE_SENTENCES:,}. Cut it into parts, or give it as a document\'s "text".'
        )
    check_length(record.place, sum(map(len, sentences)))
    numbers = record.fields.get("sentence_no")
    if numbers is None:
        numbers = list(range(1, len(sentences) + 1))
    if not _whole_numbers(numbers) or not len(set(numbers)) == len(numbers) == len(sentences):
        raise record.fault(
            f'"sentence_no" is {numbers!r:.60}, for {len(sentences)} sentences. '
            "Give each sentence a whole number of its own, or leave the key out."
        )
    ordered = dict(sorted(zip(numbers, sentences, strict=True)))
    labels = _labels(record, "event_clusters", list(ordered)) if gold else None
    return Article(name, tuple(ordered.values()), tuple(ordered), labels, key)


def _whole_numbers(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(type(item) is int for item in value)


def _labels(record: Record, key: str, numbers: Sequence[int]) -> tuple[int, ...]:
    clusters = record.fields.get(key)
    if not isinstance(clusters, list) or not all(map(_whole_numbers, clusters)):
        raise record.fault(
            f'"{key}" is missing or not a list of clusters. '
            "Give lists of sentence numbers, such as [[1, 2], [3]]."
        )
    valid_numbers = set(numbers)
    labels: dict[int, int] = {}
    for label, cluster in enumerate(clusters):
        for number in cluster:
            if number not in valid_numbers:
                raise record.fault(
                    f'"{key}" names sentence {number}, but the sentence numbers are '
                    f'{list(numbers)!r:.80}. Use the numbers of "sentence_no", which start at 1 '
                    "where that key is left out."
                )
            if number in labels:
                other = clusters[labels[number]]
                where = f"twice in {other}" if other is cluster else f"in {other} and in {cluster}"
                raise record.fault(
                    f'sentence {number} is {where} of "{key}". Keep it in one cluster, once.'
                )
            labels[number] = label
    if missing := valid_numbers - labels.keys():
        raise record.fault(
            f'sentence {min(missing)} is in no cluster of "{key}". '
            f"Add it to one, or alone as [{min(missing)}]."
        )
    return tuple(labels[number] for number in numbers)


def gold_record(article: Article) -> dict[str, Any]:
    return {
        article.name_key: article.name,
        "sentences": article.sentences,
        "sentence_no": article.numbers,
        "event_clusters": group(article.numbers, article.labels or ()),
    }


def prediction_record(article: Article, labels: Ints) -> dict[str, Any]:
    clusters = group(article.numbers, labels)
    record = {article.name_key: article.name, "pred_clusters": clusters}
    if article.name_key == "url":  # AESPEN's scorer reads this key
        record["event_clusters"] = clusters
    return record


def predicted_labels(
    gold: Sequence[Article], records: Sequence[Record], source: str
) -> list[tuple[int, ...]]:
    """Returns each gold article's predicted labels. Those that share a URL are matched in order."""
    waiting: dict[str, list[Record]] = {}
    for record in records:
        waiting.setdefault(str(_name(record)[1]), []).append(record)
    wanted = Counter(str(article.name) for article in gold)
    given = Counter({name: len(matches) for name, matches in waiting.items()})
    if wanted != given:
        faults = [
            f"{names.total()} {verdict} (such as {', '.join(list(names)[:3])})"
            for names, verdict in ((wanted - given, "missing"), (given - wanted, "extra"))
            if names
        ]
        raise InputError(
            f"{source}: its ids differ from the gold file's: {' and '.join(faults)}. "
            "Predict on the gold file, with the same --split and no --limit."
        )
    labels = []
    for article in gold:
        record = waiting[str(article.name)].pop(0)
        record = Record(f"{record.place} ({article.name_key} {article.name!r})", record.fields)
        aespen = "event_clusters" in record.fields and "pred_clusters" not in record.fields
        key = "event_clusters" if aespen else "pred_clusters"
        labels.append(_labels(record, key, article.numbers))
    return labels
