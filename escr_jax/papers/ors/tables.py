"""Makes the tables and figures of Örs et al. from the pair scores that a workdir stores."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from escr_jax.bootstrap import interval
from escr_jax.config import SentenceConfig
from escr_jax.errors import InputError
from escr_jax.formats.files import check_writable
from escr_jax.formats.model_folder import find_model, read_manifest
from escr_jax.formats.outputs.tables import markdown_table
from escr_jax.formats.pair_scores import ScoredArticle, read_scores
from escr_jax.grouping import group
from escr_jax.nn.model import load_as
from escr_jax.nn.workdir import RUN
from escr_jax.papers.ors.prediction import SentenceModel
from escr_jax.papers.ors.training import (
    cluster_results,
    each_ari,
    joined,
    pair_results,
    read_parts,
    scored_articles,
    store_scores,
)
from escr_jax.papers.plots import METRICS, heat_maps, size_curves

PAIR_METRICS = ("Accuracy", "Precision", "Recall", "F1")
NO_RESCORING = SentenceConfig(rescoring="none")
# The names are the paper's. CC is correlation clustering, RS is Algorithm 1, and C is Algorithm 2.
CLUSTERINGS = {
    "CC": SentenceConfig(rescoring="none", clustering="correlation"),
    "w/oRS+C": NO_RESCORING,
    "w/RS+C": SentenceConfig(reward=1.0, penalty=1.0),
    "w/RS+C, 0.8": SentenceConfig(reward=0.8, penalty=0.8),
    "confidence, 0.8": SentenceConfig(rescoring="confidence", reward=0.8, penalty=0.8),
}
GRID = (0.6, 0.7, 0.8, 0.9, 1.0)  # Figure 2's rewards and penalties
SHARES = (25, 50, 75, 100)  # Figure 1's percentages of the training articles


def _config(workdir: Path) -> SentenceConfig:
    config = read_manifest(find_model(workdir)).config
    if not isinstance(config, SentenceConfig):
        raise InputError(f"{workdir}: not a sentence model. Give a workdir of a sentences config.")
    return config


def stored_scores(workdir: Path, split: str) -> dict[str, list[ScoredArticle]]:
    """Returns a run's pair scores on a split, by part. The encoder runs only for new scores."""
    config = _config(workdir)
    if split == "dev" and not config.holdout:
        raise InputError(f"{workdir}: this model was trained on dev too. Use --split=test.")
    parts = read_parts(Path(config.data).expanduser(), split)

    def score() -> list[ScoredArticle]:
        model = load_as(workdir, {"sentences": SentenceModel}, "a sentence model")
        return scored_articles(model.score(joined(parts)), parts)

    articles = read_scores(store_scores(workdir, split, parts, score))
    if not articles:
        raise InputError(f"{config.data}: its {split} split is empty. Train on more articles.")
    return {members[0].part: members for members in group(articles, (a.part for a in articles))}


def table3(workdirs: Sequence[Path], split: str) -> str:
    """Returns Table 3, which scores each run's classifier on single pairs."""
    rows = [
        [part, workdir.name, *(f"{x:.3f}" for x in pair_results(articles).values())]
        for workdir in workdirs
        for part, articles in stored_scores(workdir, split).items()
    ]
    header = ["Articles", "Model", *PAIR_METRICS]
    return markdown_table(header, sorted(rows, key=lambda row: row[0]), labels=2)


def table4(workdirs: Sequence[Path], split: str) -> str:
    """Returns Table 4: each way to cluster the same pair scores, and its gain over w/oRS+C."""
    rows = []
    for workdir in workdirs:
        config, clusterings = _config(workdir), dict(CLUSTERINGS)
        if config.tune or config.clustering in ("average", "expected"):
            clusterings["as tuned on dev" if config.tune else "as configured"] = config
        for part, articles in stored_scores(workdir, split).items():
            plain_ari = np.array(each_ari(articles, NO_RESCORING))
            for name, clustering in clusterings.items():
                scores = [f"{x:.3f}" for x in cluster_results(articles, clustering).values()]
                differences = each_ari(articles, clustering) - plain_ari
                gain = "" if clustering is NO_RESCORING else _gain(differences)
                rows.append([part, workdir.name, name, *scores, gain])
    header = ["Articles", "Model", "System", *METRICS.values(), "ARI macro gain [95%]"]
    return markdown_table(header, sorted(rows, key=lambda row: row[0]), labels=3)


def _gain(differences: np.ndarray) -> str:
    """Formats the mean of the articles' differences, with its 95% bootstrap interval."""
    low, high = interval(lambda counts: counts @ differences / counts.sum(), len(differences))
    return f"{differences.mean():+.3f} [{low:+.3f}, {high:+.3f}]"


def figure1(
    config: SentenceConfig,
    workdir: Path,
    output: Path,
    train: Callable[[SentenceConfig, Path], None],
) -> str:
    """Trains on growing shares of the articles, draws the dev scores, and returns their table."""
    check_writable(workdir / RUN)
    points: dict[str, list[dict[str, float]]] = {}
    for share in SHARES:
        folder = workdir if share == 100 else workdir / f"share-{share}"
        train(config.replace({"train_share": config.train_share * share / 100}), folder)
        for part, articles in stored_scores(folder, "dev").items():
            points.setdefault(part, []).append(cluster_results(articles, config))
    size_curves(SHARES, points, output)
    rows = [
        [part, f"{share}%", *(f"{x:.3f}" for x in scores.values())]
        for part, curve in points.items()
        for share, scores in zip(SHARES, curve, strict=True)
    ]
    return markdown_table(["Articles", "Share", *METRICS.values()], rows)


def figure2(workdir: Path, output: Path) -> None:
    """Draws a run's dev scores for each reward and penalty."""
    grids = {
        part: [
            [cluster_results(articles, SentenceConfig(reward=r, penalty=p)) for p in GRID]
            for r in GRID
        ]
        for part, articles in stored_scores(workdir, "dev").items()
    }
    heat_maps(GRID, grids, output)
