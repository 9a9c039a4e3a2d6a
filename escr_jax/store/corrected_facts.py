"""An analyst's facts and verdicts for an event are kept here, and overrule the reports' votes."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import fields, replace
from typing import Any

from escr_jax.results import CONFIRM, FACTS, PLACE_FACTS, Support
from escr_jax.store import keys
from escr_jax.store.database import Database


def corrected_facts(db: Database, event: int) -> dict[str, Any]:
    """Returns the value of each fact that an analyst has set. A place has all its six cells."""
    query = "SELECT own_title, corrected_facts FROM stored_events WHERE number = ?"
    title, facts = db.run(query, event).fetchone()
    return json.loads(facts) | ({"title": title} if title else {})


def set_corrected_facts(db: Database, event: int, facts: dict[str, Any]) -> None:
    others = {name: value for name, value in facts.items() if name != "title"}
    cells = {"own_title": facts.get("title"), "corrected_facts": json.dumps(others)}
    db.update(keys.EVENT.table, event, cells)


def overruled(
    db: Database, event: int, mentions: Sequence[sqlite3.Row], support: Support
) -> tuple[dict[str, Any], Support]:
    """Returns the cells that an analyst has decided, and the evidence that is left for the rest."""
    facts = corrected_facts(db, event)
    names = [name for name in FACTS if name in facts and name not in PLACE_FACTS[1:]]
    if any(mention["corrected"] for mention in mentions) or keys.held_apart(db, event):
        names.append("mentions")
    cells = {name: value for name, value in facts.items() if name != "title"}
    if verdict := keys.verdict_of(db, event):
        cells["confidence"] = float(verdict == CONFIRM)
    unsupported = {field.name: () for field in fields(Support) if field.name in facts}
    return cells | {"corrections": names}, replace(support, **unsupported)
