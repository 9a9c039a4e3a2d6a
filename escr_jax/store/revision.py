"""From linking's labels to the store's numbers, and second thoughts on recent clusters.

The first mentions of a cluster are linked with little to go on. So a recent cluster is linked anew
with the next ones, and sheds the mentions that no longer go with it.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from escr_jax.arrays import Ints
from escr_jax.config import NewsConfig
from escr_jax.corpus import Document
from escr_jax.news.link.settled import OPEN
from escr_jax.results import REJECT
from escr_jax.store import keys
from escr_jax.store.articles import Stored
from escr_jax.store.database import Database
from escr_jax.store.keys import CLUSTER, EVENT, Kind, MentionPlace

_SPLIT_SHARE = 0.25  # of its mentions. A cluster that sheds fewer, and gains others, has grown.
_OPEN_SHARE = 0.8  # of its mentions, that must be recalled for that
_OPEN_LEAST = 8  # mentions, from which it may shed some


class Numbers:
    """The stored clusters, events or stories that each label holds."""

    def __init__(self, db: Database, kind: Kind, labels: Ints, numbers: Ints) -> None:
        self._db, self._kind = db, kind
        self.held: dict[int, Counter[int]] = defaultdict(Counter)
        for label, number in zip(labels.tolist(), numbers.tolist(), strict=True):
            if number != OPEN:
                self.held[label][number] += 1
        self._given: dict[int, int] = {}

    def of(self, label: int, change: str = "new") -> int:
        """The number for an item with this label. `change` is for one that has to be made."""
        if label not in self._given:
            if label in self.held:
                self._given[label] = self.held[label].most_common(1)[0][0]
                keys.mark(self._db, self._kind, self._given[label], "grew")
            else:
                self._given[label] = keys.create(self._db, self._kind, change)
        return self._given[label]

    def merge(self, labels: Iterable[int], unsure: Collection[int] = ()) -> None:
        """What each label holds joins the one that it holds most of, unless it is `unsure`."""
        for label in dict.fromkeys(labels):
            if len(self.held.get(label, ())) > 1:
                first, *others = (number for number, _ in self.held[label].most_common())
                joining = [n for n in others if n not in unsure and self._may_join(first, n)]
                keys.merge(self._db, self._kind, [first, *joining])

    def _may_join(self, one: int, other: int) -> bool:
        """Tells whether two may merge. Clusters in two events would only be cut apart again.

        A rejected event merges with none, as that would undo the verdict or lose a good row.
        """
        if self._kind == EVENT:
            return all(keys.verdict_of(self._db, n) != REJECT for n in (one, other))
        events = {keys.event_of(self._db, n) for n in (one, other) if self._kind == CLUSTER}
        return len(events - {None}) < 2

    def mature(self, reopened: Collection[int], least: int) -> set[int]:
        """The large ones under a label that holds a large one which is not open.

        Their merge could never be undone, and one day's reports are too little for that.
        """
        found: set[int] = set()
        for own in self.held.values():
            large = {number for number, count in own.items() if count >= least}
            if not large.issubset(reopened):
                found |= large
        return found


def open_clusters(
    db: Database, batch: Sequence[Document], old: Sequence[Stored], config: NewsConfig
) -> dict[int, int]:
    """The sizes of those that are recent, uncorrected, and recalled nearly whole."""
    seen = Counter(cluster for stored in old for cluster in stored.clusters.tolist())
    days = [document.date.toordinal() for document in batch if document.date]
    earliest = min(days, default=0) - config.open_days
    recent = {
        cluster
        for stored in old
        if not (date := stored.read.page.document.date) or date.toordinal() > earliest
        for cluster in stored.clusters.tolist()
    }
    sizes = db.run(
        """SELECT number, (SELECT count(*) FROM stored_mentions WHERE cluster = number)
        FROM stored_clusters WHERE number IN (SELECT value FROM json_each(?))
        AND NOT EXISTS (SELECT 1 FROM stored_mentions WHERE cluster = number AND corrected)""",
        json.dumps(sorted(recent)),
    )
    return {n: size for n, size in sizes if seen[n] >= _OPEN_SHARE * size}


def _leaving(
    db: Database, cluster: int, labels: dict[MentionPlace, int], staying: int, least: int
) -> dict[MentionPlace, int]:
    """A small cluster that was merged in goes whole or not at all, so that its key stays true."""
    places, labels = {place[:2]: place for place in labels}, dict(labels)
    for part in sorted(keys.parts(db, CLUSTER, cluster).values(), key=len):
        if len(part) < least and (own := [places[at] for at in part if at in places]):
            ((label, count),) = Counter(labels[place] for place in own).most_common(1)
            labels |= dict.fromkeys(own, label if 2 * count > len(part) else staying)
    return {place: label for place, label in labels.items() if label != staying}


def revise(
    db: Database,
    numbers: Numbers,
    sizes: dict[int, int],
    old: Iterable[tuple[Stored, Ints]],
    news: Collection[int],
    config: NewsConfig,
) -> None:
    """Each open cluster goes with the label that most of it has. The rest of it may move.

    `old` has the labels of the recalled mentions, and `news` those of the new ones. A cluster that
    no new mention touches stays as it is, and a small one stays whole.
    """
    members: dict[int, dict[MentionPlace, int]] = defaultdict(dict)
    for stored, labels in old:
        for m, cluster, label in zip(
            stored.read.mentions, stored.clusters.tolist(), labels.tolist(), strict=True
        ):
            if cluster in sizes:
                members[cluster][stored.number, m.start, m.end] = label
    moving, mixed = {}, []
    for cluster, own in members.items():
        counts = Counter(own.values())
        ((label, count),) = counts.most_common(1)
        touched = not counts.keys().isdisjoint(news)
        if 2 * count <= len(own) < _OPEN_LEAST:
            mixed.append((cluster, counts))
            continue
        numbers.held[label][cluster] += count
        may_shed = touched and count < len(own) >= _OPEN_LEAST
        if may_shed and (leaving := _leaving(db, cluster, own, label, _OPEN_LEAST)):
            slight = label in news and len(leaving) < _SPLIT_SHARE * sizes[cluster]
            keys.mark(db, CLUSTER, cluster, "grew" if slight else "split")
            moving[cluster] = leaving
    for cluster, counts in mixed:  # it can take a new mention, and merges with nothing
        for label in counts:
            if label in news and label not in numbers.held:
                numbers.held[label][cluster] += 1
                break
    for cluster, own in moving.items():
        change = "split" if keys.key_of(db, CLUSTER, cluster) else "new"
        targets = {at: numbers.of(to, "new" if to in news else change) for at, to in own.items()}
        keys.move(db, CLUSTER, cluster, targets)
