"""Trains the sentence pair classifiers, and chooses how to cluster their scores."""

import itertools
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from escr_jax.arrays import Batch, Ints, Pairs
from escr_jax.config import SentenceConfig
from escr_jax.corpus import Article
from escr_jax.errors import InputError
from escr_jax.formats.hub import find_encoder
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.inputs.ecbplus import is_ecbplus
from escr_jax.formats.inputs.reading import read_articles
from escr_jax.formats.inputs.standin import read_standin
from escr_jax.formats.pair_scores import ScoredArticle, scores_path, write_scores
from escr_jax.metrics import adjusted_rand, article_scores, pair_scores
from escr_jax.nn.batching import trim_padding
from escr_jax.nn.loop import Task, fit
from escr_jax.nn.provenance import keep_up_to_date
from escr_jax.nn.samplers import Sampler
from escr_jax.nn.workdir import claim_workdir, is_finished
from escr_jax.papers.ors.clusters import cluster_articles
from escr_jax.papers.ors.pairs import pair_labels
from escr_jax.papers.ors.prediction import SentenceModel, model_class
from escr_jax.papers.pair_classifier import ContextClassifier
from escr_jax.progress import log

THRESHOLDS = (0.5, 0.4, 0.6, 0.3, 0.7)
WEIGHTS = (0.2, 0.4, 0.6, 0.8, 1.0)


def read_parts(data: Path, split: str, composites: int | None = None) -> dict[str, list[Article]]:
    """Returns a split's labelled articles by part, such as "real". Each part is scored apart."""
    if is_ecbplus(data):
        return read_standin(data, split, composites)
    if any(data.glob("train-*.jsonl")):
        files = {f.stem.partition("-")[2]: f for f in sorted(data.glob(f"{split}-*.jsonl"))}
        return {part: read_articles(file, Reading(mentions="gold")) for part, file in files.items()}
    return {"articles": read_articles(data, Reading(split, mentions="gold"))}


def has_test_split(data: Path) -> bool:
    """Tells whether the data has test articles. A single file splits into train and dev only."""
    return is_ecbplus(data) or any(data.glob("test-*.jsonl"))


def joined(parts: Mapping[str, list[Article]]) -> list[Article]:
    """Returns the articles of all parts in one list."""
    return [article for articles in parts.values() for article in articles]


def scored_articles(
    scores: Sequence[Pairs], parts: Mapping[str, list[Article]]
) -> list[ScoredArticle]:
    """Puts each article's pair scores together with its name, its part and its gold labels."""
    named = [(part, article) for part, articles in parts.items() for article in articles]
    return [
        ScoredArticle(str(article.name), part, article.labels or (), pairs)
        for (part, article), pairs in zip(named, scores, strict=True)
    ]


def store_scores(
    workdir: Path,
    split: str,
    parts: Mapping[str, list[Article]],
    score: Callable[[], list[ScoredArticle]],
) -> Path:
    """Returns the file of a split's pair scores. `score` runs unless the file is up to date."""
    path = scores_path(workdir, split)
    keep_up_to_date(path, workdir, parts, lambda file: write_scores(file, score()))
    return path


def pair_results(articles: Sequence[ScoredArticle]) -> dict[str, float]:
    """Returns the scores of Table 3: accuracy, precision, recall and F1 over all pairs."""
    return pair_scores(
        np.concatenate([article.gold() for article in articles]),
        np.concatenate([article.pairs.probability > 0.5 for article in articles]),
    )


def cluster_results(articles: Sequence[ScoredArticle], config: SentenceConfig) -> dict[str, float]:
    """Returns the scores of Table 4, with macro ARI first, for the config's way to cluster."""
    labels = cluster_articles([article.pairs for article in articles], config)
    scores = article_scores([article.labels for article in articles], labels)
    return {f"{name}_{mean}": scores[name][mean] for name in scores for mean in scores[name]}


def each_ari(articles: Sequence[ScoredArticle], config: SentenceConfig) -> list[float]:
    """Returns the adjusted Rand index (ARI) of each article."""
    labels = cluster_articles([article.pairs for article in articles], config)
    return [adjusted_rand(a.labels, found) for a, found in zip(articles, labels, strict=True)]


def tune(articles: Sequence[ScoredArticle], config: SentenceConfig) -> SentenceConfig:
    """Chooses the threshold and re-scoring with the best macro ARI. The plainer one wins a tie."""
    rescorings: list[dict[str, str | float]] = [
        {"rescoring": "none"},
        {"rescoring": "confidence", "reward": 0.0, "penalty": 0.0},
        *(
            {"rescoring": rescoring, "reward": reward, "penalty": penalty}
            for rescoring in ("votes", "confidence")
            for reward, penalty in itertools.product(WEIGHTS, WEIGHTS)
        ),
    ]
    candidates = [config.replace(r | {"threshold": t}) for t in THRESHOLDS for r in rescorings]
    return max(candidates, key=lambda candidate: sum(each_ari(articles, candidate)))


def pair_task(model: SentenceModel, articles: Sequence[Article], parts: Sequence[str]) -> Task:
    """Returns the task of classifying these articles' pairs, whichever part each one is from."""
    config, pairs, labels = model.config, model.pairs(articles), pair_labels(articles)
    if isinstance(model.network, ContextClassifier):
        model.network.standardise.measure(pairs.collate(np.arange(len(labels)))["features"])

    def collate(indices: Ints) -> Batch:
        batch = pairs.collate(indices) | {"label": labels[indices]}
        return trim_padding(batch) if config.classifier == "cls" else batch

    sampler = Sampler(pairs.lengths, config.batch_size, config.seed)
    return Task(model.network, sampler, collate, None)


def train_sentences(
    config: SentenceConfig, workdir: Path, make_task: Callable[..., Task] = pair_task
) -> None:
    """Trains a pair classifier, and saves the weights whose clusters score best on dev."""
    data = Path(config.data).expanduser()
    splits, dev = [read_parts(data, "train", config.train_composites)], read_parts(data, "dev")
    if not config.holdout:
        splits, dev = [*splits, dev], {}
    named = [(part, article) for split in splits for part in split for article in split[part]]
    order = np.random.default_rng(config.seed).permutation(len(named))
    kept = sorted(order[: math.ceil(config.train_share * len(named))])
    parts, train = [named[i][0] for i in kept], [named[i][1] for i in kept]
    if not (pair_count := len(pair_labels(train))):
        raise InputError(
            f"{data}: no training article has two sentences, so there is no pair to learn from. "
            "Add longer articles."
        )
    most = config.dev_sentences or math.inf
    short = {part: [a for a in dev[part] if len(a.sentences) <= most] for part in dev}
    has_dev = bool(joined(dev))
    if has_dev and not joined(short):
        raise InputError(f"config key dev_sentences: every dev article has over {most}. Raise it.")
    if not has_dev:
        log.warning("There are no dev articles: the last step's model is kept, and is not tuned.")

    others = SentenceModel.other_encoders(config)
    model = model_class(config)(config, find_encoder(config.encoder, others=others))
    claim_workdir(workdir, model, [(a.sentences, a.labels) for a in train + joined(dev)])
    if is_finished(workdir, config):
        return
    log.info("Training on %d pairs from %d articles.", pair_count, len(train))
    task = make_task(model, train, parts)
    best: tuple[float, list[ScoredArticle]] = (-math.inf, [])

    def evaluate() -> dict[str, float]:
        scored = scored_articles(dev_pairs().score(), short)
        results = cluster_results(scored, config)
        nonlocal best
        if results["ari_macro"] > best[0]:
            best = (results["ari_macro"], scored)
        return results | {f"pair_{k}": v for k, v in pair_results(scored).items()}

    dev_pairs = cache(lambda: model.pairs(joined(short)))
    score = fit(replace(task, evaluate=evaluate) if has_dev else task, config, workdir)
    if has_dev:
        # After a resume, the best model may be one that an earlier process evaluated.
        known = best[0] == score and short == dev and not config.partner
        dev_scores = cache(
            lambda: best[1] if known else scored_articles(model.score(joined(dev)), dev)
        )
        if config.tune:
            model.config = chosen = tune(dev_scores(), config)
            log.info(
                "Chosen on dev: threshold %g, rescoring %s, reward %g, penalty %g; macro ARI %.4f.",
                *(chosen.threshold, chosen.rescoring, chosen.reward, chosen.penalty),
                cluster_results(dev_scores(), chosen)["ari_macro"],
            )
    model.save(workdir)
    if has_dev and not config.half_size:  # Weights that were saved in float16 score differently.
        store_scores(workdir, "dev", dev, dev_scores)
