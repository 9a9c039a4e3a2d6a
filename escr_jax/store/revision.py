"""This turns linking's labels into the store's numbers, and revises recent clusters.

The first mentions of a cluster are linked with little to go on. So a recent cluster is linked anew
with the next ones, and sheds the mentions that no longer go with it.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from escr_jax.arrays import Ints
from escr_jax.config.news import MembershipSettings
from escr_jax.corpus import Document
from escr_jax.news.link.settled import OPEN
from escr_jax.results import REJECT
from escr_jax.store import keys
from escr_jax.store.articles import Stored
from escr_jax.store.database import Database
from escr_jax.store.keys import CLUSTER, EVENT, Kind, MentionPlace

# A cluster that sheds less than this share to new mentions has grown, not split.
_SPLIT_SHARE = 0.25
_LEAST_RECALLED_SHARE = 0.8  # A cluster is reopened only if this share of it was recalled.
_LEAST_TO_SHED = 8  # A cluster with fewer recalled mentions than this stays whole.


class Numbers:
    """This maps linking's labels to the numbers of stored clusters, events or stories.

    A label *holds* the stored ones whose members linking gave that label.
    """

    def __init__(self, db: Database, kind: Kind, labels: Ints, numbers: Ints) -> None:
        self._db, self._kind = db, kind
        self.held: dict[int, Counter[int]] = defaultdict(Counter)
        for label, number in zip(labels.tolist(), numbers.tolist(), strict=True):
            if number != OPEN:
                self.held[label][number] += 1
        self._given: dict[int, int] = {}

    def number_for(self, label: int, change: str = "new") -> int:
        """Returns the number for a label. If it holds none, one is made and marked `change`."""
        if label not in self._given:
            if label in self.held:
                self._given[label] = self.held[label].most_common(1)[0][0]
                keys.mark(self._db, self._kind, self._given[label], "grew")
            else:
                self._given[label] = keys.create(self._db, self._kind, change)
        return self._given[label]

    def numbers_for(self, labels: Sequence[int]) -> list[int]:
        """Returns the number for each label, and makes all the new ones at once."""
        new = [n for n in dict.fromkeys(labels) if n not in self._given and n not in self.held]
        self._given.update(zip(new, keys.create_many(self._db, self._kind, len(new)), strict=True))
        return list(map(self.number_for, labels))

    def merge(self, labels: Iterable[int], unsure: Collection[int] = ()) -> None:
        """Merges what each label holds into the one it holds most of, except the `unsure`."""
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
        """Returns the large clusters of each label that holds a large one which is not reopened.

        Large means that the label holds at least `least` of its mentions.

        Their merge could never be undone, and one day's reports are too little for that.
        """
        kept_apart: set[int] = set()
        for counts in self.held.values():
            large = {number for number, count in counts.items() if count >= least}
            if not large.issubset(reopened):
                kept_apart |= large
        return kept_apart


def open_clusters(
    db: Database, batch: Sequence[Document], recalled: Sequence[Stored], config: MembershipSettings
) -> dict[int, int]:
    """Returns the clusters to link anew, with their sizes.

    They are those that are recent, uncorrected, and recalled nearly whole.
    """
    seen = Counter(cluster for stored in recalled for cluster in stored.clusters.tolist())
    days = [document.date.toordinal() for document in batch if document.date]
    earliest = min(days, default=0) - config.open_days
    recent = {
        cluster
        for stored in recalled
        if not (date := stored.read.page.document.date) or date.toordinal() > earliest
        for cluster in stored.clusters.tolist()
    }
    sizes = db.run(
        """SELECT number, (SELECT count(*) FROM stored_mentions WHERE cluster = number)
        FROM stored_clusters WHERE number IN (SELECT value FROM json_each(?))
        AND NOT EXISTS (SELECT 1 FROM stored_mentions WHERE cluster = number AND corrected)""",
        json.dumps(sorted(recent)),
    )
    return {number: size for number, size in sizes if seen[number] >= _LEAST_RECALLED_SHARE * size}


def _leaving(
    db: Database, cluster: int, labels: dict[MentionPlace, int], staying: int, least: int
) -> dict[MentionPlace, int]:
    """Returns the mentions that leave a cluster, each with its label.

    A small cluster that was merged in goes whole or not at all, so that its key stays true.
    """
    places, labels = {place[:2]: place for place in labels}, dict(labels)
    for part in sorted(keys.parts(db, CLUSTER, cluster).values(), key=len):
        if len(part) < least and (
            part_places := [places[start] for start in part if start in places]
        ):
            ((label, count),) = Counter(labels[place] for place in part_places).most_common(1)
            labels |= dict.fromkeys(part_places, label if 2 * count > len(part) else staying)
    return {place: label for place, label in labels.items() if label != staying}


def revise(
    db: Database,
    numbers: Numbers,
    sizes: dict[int, int],
    recalled: Iterable[tuple[Stored, Ints]],
    new_labels: Collection[int],
) -> None:
    """Gives each reopened cluster the label that most of it has, and may move the rest of it.

    `recalled` has the labels of the stored mentions. A cluster that no new mention touches stays as
    it is, and a small one stays whole.
    """
    members: dict[int, dict[MentionPlace, int]] = defaultdict(dict)
    for stored, labels in recalled:
        columns = stored.read.mentions, stored.clusters.tolist(), labels.tolist()
        for mention, cluster, label in zip(*columns, strict=True):
            if cluster in sizes:
                members[cluster][stored.number, mention.start, mention.end] = label
    moving, mixed = {}, []
    for cluster, label_at in members.items():
        counts = Counter(label_at.values())
        ((label, count),) = counts.most_common(1)
        touched = not counts.keys().isdisjoint(new_labels)
        if 2 * count <= len(label_at) < _LEAST_TO_SHED:
            mixed.append((cluster, counts))
            continue
        numbers.held[label][cluster] += count
        may_shed = touched and count < len(label_at) >= _LEAST_TO_SHED
        if may_shed and (leaving := _leaving(db, cluster, label_at, label, _LEAST_TO_SHED)):
            slight = label in new_labels and len(leaving) < _SPLIT_SHARE * sizes[cluster]
            keys.mark(db, CLUSTER, cluster, "grew" if slight else "split")
            moving[cluster] = leaving
    # A small cluster with no majority can take a new mention, but merges with nothing.
    for cluster, counts in mixed:
        for label in counts:
            if label in new_labels and label not in numbers.held:
                numbers.held[label][cluster] += 1
                break
    for cluster, label_at in moving.items():
        change = "split" if keys.key_of(db, CLUSTER, cluster) else "new"
        targets = {
            place: numbers.number_for(target, "new" if target in new_labels else change)
            for place, target in label_at.items()
        }
        keys.move(db, CLUSTER, cluster, targets)
