"""Makes the tables and the figure of Zeng et al."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from escr_jax.arrays import Floats, Ints
from escr_jax.bootstrap import interval
from escr_jax.corpus import Document, Mention, Span
from escr_jax.errors import InputError
from escr_jax.evaluation import Comparison
from escr_jax.formats.inputs.splits import gold_stories
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.metrics import coreference_scores
from escr_jax.nn.model import load_as
from escr_jax.papers.epase.documents import given_mentions
from escr_jax.papers.epase.prediction import EpaseModel
from escr_jax.papers.pair_classifier import same_event
from escr_jax.papers.plots import attention_map

METRICS = {"muc": "MUC", "bcubed": "B3", "ceafe": "CEAF-e"}


def topic_counts(comparison: Comparison) -> Floats:
    """Returns each metric's fractions by topic, as [topics, metrics, 4].

    The four are the numerator and denominator of recall, then those of precision. A predicted
    cluster counts for the topic of its first mention.
    """
    documents, stories = comparison.documents, gold_stories(comparison.documents)
    topic = {str(documents[i].id): t for t, story in enumerate(stories) for i in story}

    def recall_counts(key: Sequence[Sequence[Span]], response: Sequence[Sequence[Span]]) -> Floats:
        scores, mentions = coreference_scores(key, response), sum(map(len, key))
        denominators = (mentions - len(key), mentions, len(key))
        return np.array(
            [[scores[m]["recall"] * n, n] for m, n in zip(METRICS, denominators, strict=True)]
        )

    # Precision is recall with the two sides swapped.
    sides = ((comparison.gold, comparison.predicted), (comparison.predicted, comparison.gold))
    return np.array(
        [
            np.hstack([recall_counts([c for c in a if topic[c[0][0]] == t], b) for a, b in sides])
            for t in range(len(stories))
        ]
    )


def resampled_conll(counts: Floats, weights: Ints) -> float:
    """Returns the CoNLL F1 of a corpus that has each topic `weights` times."""
    total = np.tensordot(weights, counts, 1)
    recall, precision = (total[:, ::2] / np.maximum(total[:, 1::2], 1)).T
    return float(np.mean(2 * recall * precision / np.maximum(recall + precision, 1e-9)))


def tables(names: Sequence[str], across: Sequence[Comparison]) -> str:
    """Returns Tables 2 to 4, with bootstrap intervals over topics, and gains over the first run."""
    if any(comparison.gold != across[0].gold for comparison in across):
        raise InputError("these runs were trained on different data. Compare runs on one corpus.")
    scopes = {
        "Across documents": across,
        "Within documents": [comparison.within_documents() for comparison in across],
        "Across, no singletons": [comparison.without_singletons() for comparison in across],
    }
    header = [f"{name} {part}" for name in METRICS.values() for part in ("P", "R", "F1")]
    return "\n\n".join(
        markdown_table(
            [scope, *header, "CoNLL [95%]", "Gain [95%]"],
            [[name, *_row(run, runs[0])] for name, run in zip(names, runs, strict=True)],
        )
        for scope, runs in scopes.items()
    )


def _row(comparison: Comparison, first: Comparison) -> list[str]:
    scores, counts = comparison.scores(), topic_counts(comparison)
    first_counts = topic_counts(first)
    cells = [f"{scores[m][part]:.1f}" for m in METRICS for part in ("precision", "recall", "f1")]
    low, high = interval(lambda w: resampled_conll(counts, w), len(counts))
    cells.append(f"{scores['conll']:.1f} [{low:.1f}, {high:.1f}]")
    low, high = interval(
        lambda w: resampled_conll(counts, w) - resampled_conll(first_counts, w), len(counts)
    )
    gain = f"{scores['conll'] - first.scores()['conll']:+.1f} [{low:+.1f}, {high:+.1f}]"
    return [*cells, "" if comparison is first else gain]


def _marked(name: int, text: str) -> Document:
    if not (found := re.fullmatch(r"([^][]*)\[\s*([^][]*[^][\s])\s*\]([^][]*)", text)):
        raise InputError(f"{text!r:.60}: mark one mention with brackets, as in 'A [quake] hit'.")
    start, end = len(found[1]), len(found[1] + found[2])
    return Document(name, "".join(found.groups()), (Mention(name, start, end, found[2]),))


def figure2(name: str, first: str, second: str, layer: int | None, output: Path) -> float:
    """Draws one layer's attention, averaged over its heads. Returns y_ij for equal event types."""
    given = given_mentions([_marked(0, first), _marked(1, second)])
    model = load_as(name, {"epase": EpaseModel}, "an EPASE model")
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
