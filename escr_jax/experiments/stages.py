"""Measures single stages: the role tagger, and the choice of candidate pairs."""

from pathlib import Path

import numpy as np

from escr_jax.arrays import Pairs
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.propbank import read_propbank
from escr_jax.formats.inputs.reading import read_documents
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.grouping import components, numbered
from escr_jax.news.link.pairs.candidates import candidate_pairs
from escr_jax.news.link.retrieval import retrieve
from escr_jax.news.link.table import encode_pages, occurrences, tabulate
from escr_jax.news.models.loading import load_for_news
from escr_jax.news.read.cleaning import split_pages
from escr_jax.nn.model import load_as
from escr_jax.papers.epase.documents import given_mentions
from escr_jax.papers.epase.pairs import mention_roles
from escr_jax.papers.epase.role_training import span_scores
from escr_jax.papers.epase.roles import RoleModel


def _tagger(name: str) -> RoleModel:
    return load_as(name, {"roles": RoleModel}, "a role tagger")


def role_scores(name: str, data: Path, split: str) -> str:
    """Returns a table of the tagger's span F1 for each kind of predicate."""
    scores = span_scores(_tagger(name), read_propbank(data, split))
    return markdown_table(
        ["Predicates", "Span F1"], [[kind, f"{score:.1f}"] for kind, score in scores.items()]
    )


def role_coverage(name: str, data: Path, split: str | None) -> str:
    """Returns a table of the share of mentions that have a predicate, and so a role sequence."""
    given = given_mentions(read_documents(data, Reading(split)).documents)
    tagger, rows = _tagger(name), []
    for roles in ("verbs", "all"):
        covered = sum(labels is not None for labels in mention_roles(given, tagger, roles))
        rows.append([roles, str(covered), f"{covered / max(len(given.mentions), 1):.1%}"])
    return markdown_table(["roles", "Mentions", "Share"], rows)


def candidate_recall(name: str, data: Path, split: str | None) -> str:
    """Returns the share of gold links that a perfect scorer of the candidate pairs would find."""
    documents = read_documents(data, Reading(split, mentions="gold")).documents
    model = load_for_news(name)
    encoder, config = model.sentence_encoder, model.config
    pages = split_pages(
        [document for document in documents if document.mentions], encoder.most_words
    )
    table, copies = tabulate(pages, encode_pages(pages, encoder, config), config)
    first, second = candidate_pairs(retrieve(table, config), config)
    mentions, nodes = occurrences(pages, copies, table.sentence, table.spans)
    gold = numbered(mention.cluster for mention in mentions)
    gold_of_node = np.zeros(len(table.sentence), int)
    gold_of_node[nodes] = gold
    perfect = Pairs(
        len(gold_of_node), first, second, 1.0 * (gold_of_node[first] == gold_of_node[second])
    )
    reachable = numbered(zip(components(perfect, 0.5)[nodes], gold, strict=True))
    kept, links = (
        (sizes * (sizes - 1) // 2).sum() for sizes in map(np.bincount, (reachable, gold))
    )
    row = [str(len(gold)), str(len(first)), str(links), f"{kept / max(links, 1):.1%}"]
    return markdown_table(["Mentions", "Candidate pairs", "Gold links", "Survive"], [row], labels=0)
