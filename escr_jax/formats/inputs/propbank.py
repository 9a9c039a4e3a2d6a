"""Reads sentences with PropBank roles from JSON Lines (docs/formats.md)."""

from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

from escr_jax.corpus import Predicate
from escr_jax.errors import InputError
from escr_jax.formats.records import Record, read_records

_KINDS = {"VERB": "verb", "AUX": "verb", "NOUN": "noun", "PROPN": "noun"}
_PREDICATE_ITSELF = ("V", "C-V")


@dataclass(frozen=True)
class RoleSentence:
    text: str  # a space between tokens
    predicates: tuple[Predicate, ...]


def read_propbank(folder: Path, split: str) -> list[RoleSentence]:
    for name in (f"{split}.jsonl", f"{split}.jsonl.gz"):
        if (folder / name).is_file():
            return [_sentence(record) for record in read_records(folder / name)]
    raise InputError(
        f"{folder}: there is no {split}.jsonl or {split}.jsonl.gz in it. "
        "Name a folder with a file of role-labelled sentences for each split."
    )


def _sentence(record: Record) -> RoleSentence:
    fields = record.fields
    try:
        tokens = fields["tokens"]
        starts = list(accumulate((len(token) + 1 for token in tokens), initial=0))

        def span(start: int, end: int) -> tuple[int, int]:
            if not 0 <= start < end <= len(tokens) or not "".join(tokens[start:end]).strip():
                raise IndexError(f"no tokens from {start} to {end}")
            return starts[start], starts[end] - 1

        predicates = tuple(
            Predicate(
                *span(predicate["index"], predicate["index"] + 1),
                _KINDS.get(fields["upos"][predicate["index"]], "adjective"),
                tuple(
                    (role, *span(first, after_last))
                    for role, first, after_last in predicate["args"]
                    if role not in _PREDICATE_ITSELF
                ),
            )
            for predicate in fields["predicates"]
        )
        return RoleSentence(" ".join(tokens), predicates)
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise record.fault(
            f'not a role-labelled sentence ({error!r}). It needs "tokens", "upos" and '
            '"predicates", each with an "index" and "args" of [role, start, end].'
        ) from None
