"""Score a prediction against the gold answer."""

import json
import sys
from collections.abc import Sequence
from typing import Any

from escr_jax.cli.command import SPLITS, Parser, path, run
from escr_jax.evaluation import evaluate
from escr_jax.formats.tables import markdown_table

_NAMES = {"mentions": "Mentions", "muc": "MUC", "bcubed": "B3", "ceafe": "CEAF-e", "lea": "LEA"}


def _tables(scores: dict[str, Any]) -> str:
    rows = [[name, *(f"{x:.2f}" for x in scores[key].values())] for key, name in _NAMES.items()]
    rows.append(["CoNLL", "", "", f"{scores['conll']:.2f}"])
    tables = [markdown_table(["Metric", "Recall", "Precision", "F1"], rows)]
    if "ari" in scores:
        names = {"ari": "ARI", "f1": "F1 (V-measure)"}
        rows = [[name, *(f"{x:.4f}" for x in scores[key].values())] for key, name in names.items()]
        tables.append(markdown_table(["By article", "Macro", "Micro"], rows))
    return "\n\n".join(tables)


def _eval(argv: Sequence[str] | None) -> None:
    parser = Parser(description=__doc__)
    parser.add_argument("--gold", required=True, type=path, help="articles, ECB+ or CoNLL-2012")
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
    flags = parser.parse_args(argv)

    # Clusters of articles and of CoNLL files never cross documents, so --scope changes neither.
    result = evaluate(
        flags.gold,
        flags.pred,
        split=flags.split,
        singletons=not flags.nosingletons,
        encoding=flags.encoding,
    )
    print(json.dumps(result.scores) if flags.json else _tables(result.scores))
    for note in result.notes:
        print(note, file=sys.stderr)


def main(argv: Sequence[str] | None = None) -> int:
    return run(_eval, argv)
