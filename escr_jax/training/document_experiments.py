"""The tables and the figure of Zeng et al., and measurements of the stages that documents pass."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from escr_jax import pipeline
from escr_jax.corpus import Document, Floats, Ints, Mention, Pairs, Span, components, numbered
from escr_jax.errors import InputError
from escr_jax.evaluation import Comparison, compare
from escr_jax.events.candidates import candidate_pairs
from escr_jax.events.cleaning import split_pages
from escr_jax.events.mentions import encode_pages, occurrences, tabulate
from escr_jax.events.retrieval import retrieve
from escr_jax.formats.documents import Reading
from escr_jax.formats.files import write_file
from escr_jax.formats.inputs import read_documents
from escr_jax.formats.model_folder import find_model, read_manifest
from escr_jax.formats.predictions import clustering_json
from escr_jax.formats.propbank import read_propbank
from escr_jax.formats.splits import gold_stories
from escr_jax.formats.tables import markdown_table
from escr_jax.metrics import coreference_scores
from escr_jax.models.pair_classifier import same_event
from escr_jax.pipeline.documents import DocumentModel, Run, given_mentions
from escr_jax.pipeline.epase import EpaseModel
from escr_jax.pipeline.fast import FastModel
from escr_jax.pipeline.mention_pairs import mention_roles
from escr_jax.pipeline.roles import RoleModel
from escr_jax.training.bootstrap import interval
from escr_jax.training.plots import attention_map
from escr_jax.training.roles import span_scores

_Model = TypeVar("_Model")
_METRICS = {"muc": "MUC", "bcubed": "B3", "ceafe": "CEAF-e"}


def _load(name: str | Path, kind: type[_Model], noun: str) -> _Model:
    model = pipeline.load(name)
    if not isinstance(model, kind):
        raise InputError(f"model {name}: it is not {noun}. Give one.")
    return model


def stored_comparison(workdir: Path, split: str) -> Comparison:
    """A run's prediction on a split of its own data. The model runs only the first time."""
    data = Path(read_manifest(find_model(workdir)).config.data).expanduser()
    path, reading = workdir / f"prediction-{split}.json", Reading(split)
    if not path.exists():
        model = _load(workdir, DocumentModel, "a model for documents")  # type: ignore[type-abstract]
        result = model.resolve(read_documents(data, reading), Run(split=split))
        write_file(path, clustering_json(result))
    return compare(data, path, reading)


def topic_counts(comparison: Comparison) -> Floats:
    """[topics, metrics, 4]: the numerator and denominator of recall, then those of precision.

    A predicted cluster counts for the topic of its first mention.
    """
    documents, stories = comparison.documents, gold_stories(comparison.documents)
    topic = {str(documents[i].id): t for t, story in enumerate(stories) for i in story}

    def counts(own: Sequence[Sequence[Span]], other: Sequence[Sequence[Span]]) -> Floats:
        scores, mentions = coreference_scores(own, other), sum(map(len, own))
        wholes = (mentions - len(own), mentions, len(own))
        return np.array(
            [[scores[m]["recall"] * n, n] for m, n in zip(_METRICS, wholes, strict=True)]
        )

    sides = ((comparison.gold, comparison.predicted), (comparison.predicted, comparison.gold))
    return np.array(
        [
            np.hstack([counts([c for c in a if topic[c[0][0]] == t], b) for a, b in sides])
            for t in range(len(stories))
        ]
    )


def resampled_conll(counts: Floats, weights: Ints) -> float:
    """CoNLL F1 of a corpus that has each topic `weights` times."""
    total = np.tensordot(weights, counts, 1)
    recall, precision = (total[:, ::2] / np.maximum(total[:, 1::2], 1)).T
    return float(np.mean(2 * recall * precision / np.maximum(recall + precision, 1e-9)))


def tables(workdirs: Sequence[Path], split: str) -> str:
    """Tables 2 to 4, with bootstrap intervals over topics. Gains are over the first run, paired."""
    across = [stored_comparison(workdir, split) for workdir in workdirs]
    if any(comparison.gold != across[0].gold for comparison in across):
        raise InputError("these runs were trained on different data. Compare runs on one corpus.")
    scopes = {
        "Across documents": across,
        "Within documents": [comparison.within_documents() for comparison in across],
        "Across, no singletons": [comparison.without_singletons() for comparison in across],
    }
    header = [f"{name} {part}" for name in _METRICS.values() for part in ("P", "R", "F1")]
    return "\n\n".join(
        markdown_table(
            [scope, *header, "CoNLL [95%]", "Gain [95%]"],
            [[w.name, *_row(c, own[0])] for w, c in zip(workdirs, own, strict=True)],
        )
        for scope, own in scopes.items()
    )


def _row(comparison: Comparison, first: Comparison) -> list[str]:
    scores, own, base = comparison.scores(), topic_counts(comparison), topic_counts(first)
    cells = [f"{scores[m][part]:.1f}" for m in _METRICS for part in ("precision", "recall", "f1")]
    low, high = interval(lambda w: resampled_conll(own, w), len(own))
    cells.append(f"{scores['conll']:.1f} [{low:.1f}, {high:.1f}]")
    low, high = interval(lambda w: resampled_conll(own, w) - resampled_conll(base, w), len(own))
    gain = f"{scores['conll'] - first.scores()['conll']:+.1f} [{low:+.1f}, {high:+.1f}]"
    return [*cells, "" if comparison is first else gain]


def _marked(name: int, text: str) -> Document:
    if not (found := re.fullmatch(r"([^][]*)\[\s*([^][]*[^][\s])\s*\]([^][]*)", text)):
        raise InputError(f"{text!r:.60}: mark one mention with brackets, as in 'A [quake] hit'.")
    start, end = len(found[1]), len(found[1] + found[2])
    return Document(name, "".join(found.groups()), (Mention(name, start, end, found[2]),))


def figure2(name: str, first: str, second: str, layer: int | None, output: Path) -> float:
    """Draw one layer's attention, averaged over its heads. Returns y_ij, given one event type."""
    given = given_mentions([_marked(0, first), _marked(1, second)])
    model = _load(name, EpaseModel, "an EPASE model")
    depth = model.encoder.architecture.depth
    if layer is not None and not 1 <= layer <= depth:
        raise InputError(f"--layer={layer}: the encoder has no such layer. Give 1 to {depth}.")
    batch = model.pairs(given).collate(*np.argsort(given.document)[:, None])
    size = batch["mask"].sum()
    attention = np.asarray(model.network.encode(batch).attention[(layer or depth) - 1])
    pieces = zip(model.tokenizer.spell(batch["ids"][0, :size]), batch["marker"][0], strict=False)
    tokens = ["[COREF]" if marker else piece for piece, marker in pieces]
    attention_map(tokens, attention[0].mean(0)[:size, :size], output)
    return float(same_event(model.network, batch)[0])


def role_scores(name: str, data: Path, split: str) -> str:
    scores = span_scores(_load(name, RoleModel, "a role tagger"), read_propbank(data, split))
    return markdown_table(["Predicates", "Span F1"], [[k, f"{x:.1f}"] for k, x in scores.items()])


def role_coverage(name: str, data: Path, split: str | None) -> str:
    """The share of mentions that have a predicate, and so a role sequence."""
    given = given_mentions(read_documents(data, Reading(split)).documents)
    tagger, rows = _load(name, RoleModel, "a role tagger"), []
    for roles in ("verbs", "all"):
        covered = sum(own is not None for own in mention_roles(given, tagger, roles))
        rows.append([roles, str(covered), f"{covered / max(len(given.mentions), 1):.1%}"])
    return markdown_table(["roles", "Mentions", "Share"], rows)


def candidate_recall(name: str, data: Path, split: str | None) -> str:
    """The share of gold links that a perfect scorer of the candidates would find by closure."""
    documents = read_documents(data, Reading(split, mentions="gold")).documents
    model = _load(name, FastModel, "a fast model")
    encoder, config = model.sentence_encoder, model.config
    pages = split_pages([d for d in documents if d.mentions], encoder.most_words)
    table, copies = tabulate(pages, encode_pages(pages, encoder, config), config)
    first, second = candidate_pairs(retrieve(table, config), config)
    mentions, nodes = occurrences(pages, copies, table.sentence, table.spans)
    gold = numbered(mention.cluster for mention in mentions)
    of_node = np.zeros(len(table.sentence), int)
    of_node[nodes] = gold
    perfect = Pairs(len(of_node), first, second, 1.0 * (of_node[first] == of_node[second]))
    found = numbered(zip(components(perfect, 0.5)[nodes], gold, strict=True))
    kept, links = ((sizes * (sizes - 1) // 2).sum() for sizes in map(np.bincount, (found, gold)))
    row = [str(len(gold)), str(len(first)), str(links), f"{kept / max(links, 1):.1%}"]
    return markdown_table(["Mentions", "Candidate pairs", "Gold links", "Survive"], [row], labels=0)
