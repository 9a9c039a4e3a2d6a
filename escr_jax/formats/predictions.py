"""Writing a clustering."""

import csv
import io

from escr_jax.corpus import Clustering

_FORMULA_STARTS = ("=", "+", "-", "@")


def _as_text(value: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running a cell as a formula."""
    if isinstance(value, str) and (
        value.lstrip().startswith(_FORMULA_STARTS) or value.startswith(("\t", "\r"))
    ):
        return f"'{value}"
    return value


def sentences_csv(clustering: Clustering) -> str:
    """A row for each sentence. It starts with a BOM, without which Excel misreads UTF-8."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(["cluster", "doc", "sentence_no", "sentence"])
    for cluster in clustering.clusters:
        for mention in cluster.mentions:
            row = (cluster.id, mention.doc, mention.sentence_no, mention.text)
            writer.writerow(map(_as_text, row))
    return "\ufeff" + out.getvalue()
