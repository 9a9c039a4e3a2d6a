"""Draws the papers' figures."""

import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
from matplotlib.figure import Figure

from escr_jax.arrays import Floats
from escr_jax.errors import InputError
from escr_jax.formats.files import check_writable, write_file

Scores: TypeAlias = Mapping[str, float]
METRICS = {
    "ari_macro": "ARI macro",
    "ari_micro": "ARI micro",
    "f1_macro": "F1 macro",
    "f1_micro": "F1 micro",
}
_FORMATS = (".png", ".svg", ".pdf")


def check_figure_path(path: Path) -> None:
    """Refuses a path that cannot take a figure, before the work that the figure needs."""
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"{path}: not a figure's name. End it in {', '.join(_FORMATS)}.")
    check_writable(path)


def _save(figure: Figure, path: Path) -> None:
    image = io.BytesIO()
    figure.savefig(image, format=path.suffix[1:].lower(), dpi=100)
    write_file(path, image.getvalue())


def size_curves(sizes: Sequence[int], parts: Mapping[str, Sequence[Scores]], path: Path) -> None:
    """Draws Figure 1 of Örs et al., with a panel for each part of the data."""
    figure = Figure(figsize=(4.5 * len(parts) + 1, 3.4), layout="constrained")
    panels = figure.subplots(1, len(parts), squeeze=False)[0]
    for axes, (part, points) in zip(panels, parts.items(), strict=True):
        for key, name in METRICS.items():
            axes.plot(sizes, [scores[key] for scores in points], marker="o", label=name)
        axes.set(title=part, xlabel="share of the training articles (%)", xticks=sizes, ylim=(0, 1))
        axes.grid(alpha=0.3)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center")
    _save(figure, path)


def heat_maps(
    values: Sequence[float], parts: Mapping[str, Sequence[Sequence[Scores]]], path: Path
) -> None:
    """Draws Figure 2 of Örs et al. Each part has a grid of scores: [reward][penalty]."""
    figure = Figure(figsize=(13, 3.2 * len(parts)), layout="constrained")
    panels = figure.subplots(len(parts), len(METRICS), squeeze=False)
    for row, (part, grid) in zip(panels, parts.items(), strict=True):
        for axes, (key, name) in zip(row, METRICS.items(), strict=True):
            cells = np.array([[scores[key] for scores in line] for line in grid])
            # The colours span at least 0.02, or noise would look like a trend.
            low, high = cells.min(), max(cells.max(), cells.min() + 0.02)
            axes.imshow(cells, cmap="Blues", vmin=low, vmax=high + (high - low), origin="lower")
            for (y, x), cell in np.ndenumerate(cells):
                axes.text(x, y, f"{cell:.3f}", ha="center", va="center", fontsize=8)
            axes.set(title=f"{part}: {name}", xlabel="penalty", ylabel="reward")
            axes.set_xticks(range(len(values)), map(str, values))
            axes.set_yticks(range(len(values)), map(str, values))
    _save(figure, path)


def attention_map(tokens: Sequence[str], attention: Floats, path: Path) -> None:
    """Draws Figure 2 of Zeng et al.: the [T, T] attention, and what flows into the first token."""
    side = 2 + 0.22 * len(tokens)
    figure = Figure(figsize=(side + 3, side), layout="constrained")
    heat, bars = figure.subplots(1, 2, width_ratios=(side, 2), sharey=True)
    figure.colorbar(heat.imshow(attention, cmap="Blues", aspect="auto"), ax=heat)
    heat.set_xticks(range(len(tokens)), tokens, rotation=90, parse_math=False)
    heat.set_yticks(range(len(tokens)), tokens, parse_math=False)
    heat.set_title("(a) each row attends to the columns")
    bars.barh(range(len(tokens)), attention[0])
    bars.set_title(f"(b) into {tokens[0]}", parse_math=False)
    _save(figure, path)
