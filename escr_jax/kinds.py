"""Lists the kinds of event, and the tolls: the counts of people that an event can have."""

KINDS = (
    *("battle", "airstrike", "bombing", "shooting", "assault", "abduction"),
    *("protest", "riot", "walkout", "arrest", "court"),
    *("disaster", "fire", "accident", "outbreak"),
    *("election", "legislation", "appointment", "diplomacy", "statement"),
    *("business", "death", "sport", "culture", "other"),
)
TOLLS = ("dead", "injured", "missing", "displaced", "arrested", "participants")
