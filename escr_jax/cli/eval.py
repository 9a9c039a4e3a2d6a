"""Score a prediction against the gold answer."""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from escr_jax.cli.command import SPLITS, Parser, path, run
from escr_jax.errors import InputError
from escr_jax.evaluation import Comparison, compare
from escr_jax.formats.conll import conll_files
from escr_jax.formats.files import write_file
from escr_jax.formats.inputs.documents import Reading
from escr_jax.formats.outputs.tables import markdown_table

_NAMES = {"mentions": "Mentions", "muc": "MUC", "bcubed": "B3", "ceafe": "CEAF-e", "lea": "LEA"}
_NO_LINKS = "The gold clusters have no links to score, so MUC is 0 and CoNLL is lowered."


def _tables(scores: dict[str, Any]) -> str:
    rows = [
        [name, *(f"{score:.2f}" for score in scores[key].values())] for key, name in _NAMES.items()
    ]
    rows.append(["CoNLL", "", "", f"{scores['conll']:.2f}"])
    tables = [markdown_table(["Metric", "Recall", "Precision", "F1"], rows)]
    if "ari" in scores:
        names = {"ari": "ARI", "f1": "F1 (V-measure)"}
        rows = [
            [name, *(f"{score:.4f}" for score in scores[key].values())]
            for key, name in names.items()
        ]
        tables.append(markdown_table(["By article", "Macro", "Micro"], rows))
    return "\n\n".join(tables)


def _eval(argv: Sequence[str] | None) -> None:
    parser = Parser(description=__doc__)
    parser.add_argument("--gold", required=True, type=path, help="a labelled file, or ECB+")
    parser.add_argument("--pred", required=True, type=path, help="the prediction for it")
    parser.add_argument("--split", choices=SPLITS, help="the part of the gold data to score")
    parser.add_argument(
        "--scope",
        choices=("corpus", "document"),
        default="corpus",
        help="document cuts all clusters at document borders",
    )
    parser.add_argument("--nosingletons", action="store_true", help="drop one-mention clusters")
    parser.add_argument("--json", action="store_true", help="print one object instead of tables")
    parser.add_argument("--encoding", help="of both files (default: UTF-8)")
    parser.add_argument("--conll", type=path, help="a folder for both sides as CoNLL-2012 files")
    flags = parser.parse_args(argv)

    comparison = compare(flags.gold, flags.pred, Reading(flags.split, flags.encoding))
    if flags.scope == "document":
        comparison = comparison.within_documents()
    if flags.nosingletons:
        comparison = comparison.without_singletons()
    if flags.conll:
        _export(comparison, flags.conll)
    scores = comparison.scores()
    print(json.dumps(scores) if flags.json else _tables(scores))
    for note in comparison.notes:
        print(note, file=sys.stderr)
    if all(len(cluster) < 2 for cluster in comparison.gold):
        print(_NO_LINKS, file=sys.stderr)


def _export(comparison: Comparison, folder: Path) -> None:
    if not comparison.documents:
        raise InputError("--conll: only a prediction on documents can be exported. Leave it out.")
    files = conll_files(comparison.documents, comparison.gold, comparison.predicted)
    for name, text in zip(("gold.conll", "pred.conll"), files, strict=True):
        write_file(folder / name, text)


def main(argv: Sequence[str] | None = None) -> int:
    return run(_eval, argv)
