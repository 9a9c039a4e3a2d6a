"""Completes an article's labels with what a trained reader believes of it.

An analyst labels only some facts of some events. Taken as all there is, such labels would teach
the reader to find nothing else. Axes: W slots for words, K candidates, E events.
"""

from collections import Counter
from dataclasses import replace

import jax
import numpy as np
from scipy.special import expit, softmax

from escr_jax.arrays import Batch, Floats, Ints
from escr_jax.config import ReaderConfig
from escr_jax.formats.inputs.labelled_reports import LabelledArticle, LabelledEvent
from escr_jax.kinds import TOLLS
from escr_jax.news.networks.reader import (
    CANDIDATE_TAGS,
    COUNTED,
    ROLES,
    TAGS,
    TRAITS,
    ReaderNetwork,
)
from escr_jax.news.read.judging import grouped_mentions
from escr_jax.news.train.reader_examples import Example, events_in_order

_FAINT = 0.05  # Words that are less likely than this are never taken to state a toll.
_EVENT_TRAITS = [TRAITS.index(name) for name in ("planned", "main", "fresh")]


def beliefs(network: ReaderNetwork, batch: Batch) -> Batch:
    """Returns the network's logits, with every labelled word among its candidates."""
    labelled = batch["tags"][..., : len(CANDIDATE_TAGS)].any(-1)
    logits = network.article(network.words(batch), batch | {"labelled": labelled})
    return logits | {"title ends": jax.numpy.argmax(logits["title ends"], -1)}


def completed(
    example: Example, article: LabelledArticle, logits: Batch, config: ReaderConfig
) -> Example:
    """Returns the example with the reader's beliefs wherever the article has no label."""
    given, events = example.arrays, events_in_order(article)
    length, is_word = len(given["words"]), given["words"][:, None]
    arrays = {name: values.copy() for name, values in given.items()}
    arrays["event"] = _event_of_slots(example, article, logits, config)
    arrays["tags"] = np.maximum(given["tags"], expit(logits["tags"][:length]) * is_word)
    arrays["tags"][:, TAGS.index("mention")] = arrays["event"] >= 0
    arrays["roles"] = given["roles"].astype(np.float32)
    slots, present = logits["slots"], logits["present"]
    event_of_candidate = np.where(present, arrays["event"][slots.clip(max=length - 1)], -1)
    for event_number in np.unique(event_of_candidate[event_of_candidate >= 0]).tolist():
        _believe(arrays, event_number, np.flatnonzero(event_of_candidate == event_number), logits)
        if event_number < len(events):
            _overrule(arrays, given, event_number, events[event_number])
    return replace(example, arrays=arrays)


def _event_of_slots(
    example: Example, article: LabelledArticle, logits: Batch, config: ReaderConfig
) -> Ints:
    """Returns the event of each slot [W], or -1.

    A group of mentions that the reader finds joins a labelled event that it overlaps. Otherwise it
    is a new event, unless the analyst rejected one of its words.
    """
    event_of, events = example.arrays["event"].copy(), events_in_order(article)
    rejected = {slot for span in example.slots.of(article.rejected) for slot in span}
    labelled = {
        slot: event_number
        for event_number, event in enumerate(events)
        for span in example.slots.of(event.spans["mentions"])
        for slot in span
    }
    count = len(events)
    for members in grouped_mentions(logits, config):
        slots = logits["slots"][members].tolist()
        free = [slot for slot in slots if slot not in labelled and slot not in rejected]
        if shared := Counter(labelled[slot] for slot in slots if slot in labelled):
            event_of[free] = shared.most_common(1)[0][0]
        elif free == slots and count < len(example.arrays["kind"]):
            event_of[free], count = count, count + 1
    return event_of


def _believe(arrays: Batch, event_number: int, members: Ints, logits: Batch) -> None:
    """Gives an event the facts that the reader gives the candidates that name it."""
    ties, present = logits["roles"][members], logits["present"]  # [M, K, ROLES], [K]
    pooled = (softmax(ties.clip(-15, 15), 0) * ties).sum(0)
    arrays["roles"][:, event_number] = 0
    arrays["roles"][logits["slots"][present], event_number] = expit(pooled[present])
    traits = logits["traits"][members]
    arrays["traits"][event_number] = expit(traits.mean(0)[_EVENT_TRAITS])
    arrays["kind"][event_number] = logits["kinds"][members].mean(0).argmax()
    arrays["count"][event_number] = logits["counts"][members].mean(0).argmax(-1)
    title_member = members[traits[:, TRAITS.index("title")].argmax()]
    arrays["title"][event_number] = logits["title ends"][title_member]


def _overrule(arrays: Batch, given: Batch, event_number: int, event: LabelledEvent) -> None:
    """Puts an event's labels in the place of the reader's beliefs."""
    roles = arrays["roles"][:, event_number]  # [W, ROLES]
    labelled = given["roles"][:, event_number]
    believed = roles.copy()
    known_traits = 3 if "day" in event.values else 2  # Only its day tells whether it is fresh.
    arrays["traits"][event_number, :known_traits] = given["traits"][event_number, :known_traits]
    if event.kind:
        arrays["kind"][event_number] = given["kind"][event_number]
    if given["title"][event_number, 0] >= 0:
        arrays["title"][event_number] = given["title"][event_number]
    for r, role in enumerate(ROLES):
        if role in TOLLS and role in event.values:
            roles[:, r] = _toll_words(believed, labelled[:, r], role, event)
            tag = TAGS.index(role)
            arrays["tags"][:, tag] = np.maximum(arrays["tags"][:, tag], roles[:, r] == 1)
        elif role in event.values or labelled[:, r].any():
            roles[:, r] = labelled[:, r]
        if role in COUNTED and role in event.values:
            column = COUNTED.index(role)
            arrays["count"][event_number, column] = given["count"][event_number, column]


def _toll_words(believed: Floats, labelled: Floats, toll: str, event: LabelledEvent) -> Floats:
    """Returns how surely each word [W] states a toll whose value is labelled.

    A label has only the toll's numbers, and none for "a man", so the reader's own words stay.
    """
    if not event.values[toll]:
        return labelled
    words = np.maximum(believed[:, ROLES.index(toll)], labelled)
    if not labelled.any():
        # The people whom the reader put under a toll that is nobody's belong under this one.
        empty = [name for name in COUNTED if name in event.values and not event.values[name]]
        if toll in COUNTED and empty:
            words = np.maximum(words, believed[:, ROLES.index(empty[0])])
        if words.max() > _FAINT:
            words[words.argmax()] = 1
    return words
