"""Writes the events as one HTML page that works offline.

The page gets the data as JSON, and its script puts users' text into text nodes only. Its content
security policy lets nothing but that script run, and nothing load.
"""

import base64
import hashlib
import json
import re
from graphlib import TopologicalSorter
from pathlib import Path
from string import Template

from escr_jax.formats.outputs.predictions import as_json
from escr_jax.formats.outputs.report_data import Whole, page_data
from escr_jax.results import Clustering

MOST_MENTIONS = 400_000  # of the events that a page takes from a large store
_ASSETS = Path(__file__).parent / "page"
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "\./(\w+)\.js";', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=\w+ (\w+))", re.MULTILINE)


def report_page(result: Clustering, whole: Whole | None = None) -> str:
    """Returns the page. If the result is only part of a larger one, `whole` gives the totals."""
    page, style = ((_ASSETS / f"report.{end}").read_text("utf-8") for end in ("html", "css"))
    script = _script()
    dump = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), default=as_json).encode
    whole = whole or Whole(len(result.events), len(result.documents))
    data = {
        name: dump(part).replace("<", "\\u003c") for name, part in page_data(result, whole).items()
    }
    return Template(page).substitute(
        data, style=style, script=script, digest=_digest(script), edition=_digest(data["rows"])
    )


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _script() -> str:
    """Returns the modules as one script, each in its own scope: a lone file can import nothing."""
    modules = {file.stem: file.read_text("utf-8") for file in sorted(_ASSETS.glob("*.js"))}
    needs = {name: [match[2] for match in _IMPORT.finditer(text)] for name, text in modules.items()}
    parts = ['"use strict";']
    for name in TopologicalSorter(needs).static_order():
        body = _EXPORT.sub("", _IMPORT.sub(r"const \1 = $\2;", modules[name]))
        exported = ", ".join(_EXPORT.findall(modules[name]))
        parts.append(f"const ${name} = (() => {{\n{body}return {{ {exported} }};\n}})();")
    return "\n".join(parts)
