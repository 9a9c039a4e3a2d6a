"""An invented result for the report's tests. The towns are real, and all else is made up."""

import datetime
import re
from dataclasses import replace

from escr_jax.corpus import Document, Mention, Skipped
from escr_jax.results import Clustering, Event, Figure, Story, Support

US = "United States"
PLACES = {
    "Miami": ("Florida", US, 25.77427, -80.19366, "town"),
    "Hialeah": ("Florida", US, 25.8576, -80.27811, "town"),
    "Chicago": ("Illinois", US, 41.85003, -87.65005, "town"),
    "Texas": ("Texas", US, 30.9, -97.4, "region"),
    "Peru": (None, "Peru", -11.2, -75.9, "country"),
    None: (None,) * 5,
}
FILLER = "\n\nNeighbours said that the street was quiet." * 40

# Each is an id, a day in March 2024, an outlet, a story, a headline and a text. In the text,
# [words:2] is a mention of the third event, and {4 dead:words} a figure of the mention before it.
ARTICLES = [
    ("a", 5, "miami.example", 0, "Night of gunfire",
     "Gunmen [shot:0] diners in Miami on Monday, and {2 dead:two people died}."),
    ("b", 6, "Bloomberg", 0, "Toll rises at a diner",
     f"The city mourns.{FILLER} The [shooting:0] at the diner has left {{3 dead:three dead}}. "
     f"Police [arrested:1] Zoë O’Rourke in Hialeah.{FILLER}"),
    ("c", 12, "CNN", 1, "A week of vigils on the bay",
     "Vigils recalled the [attack:0] on the pier."),
    ("d", 12, "Kelm Herald", 2, "Rivals clash",
     "Michael Bloomberg [spoke:2] at the CNN debate. The press [voted:3] him the winner."),
    ("e", 13, "CNN", 3, "Storm season",
     "The President saw [floods:4] in Texas. Members [vote:5] under pressure in Peru."),
    ("f", 13, "Kelm Herald", 4, "Two hurt",
     "Two men were [wounded:6] in Chicago. A [fire:7] is recalled."),
    ("g", 14, "Orsa Courier", 5, "Recipes for spring", "Take two eggs."),
]  # fmt: skip
EVENTS = [
    ("Gunmen shot diners", "shooting", "2024-03-04", "Miami", {"dead": 3, "injured": 1}),
    ("Police arrested a suspect", "arrest", "2024-03-05", "Hialeah", {"arrested": 1}),
    ("A candidate spoke", "statement", "2024-03-11", None, {"actors": ("Michael Bloomberg",)}),
    ("Reporters chose a winner", "other", "2024-03-11", None, {}),
    ("Rivers burst their banks", "disaster", "2024-03", "Texas", {"dead": 12}),
    ("=A law passed", "legislation", "2024-03-13", "Peru", {}),
    ("Two men were wounded", "shooting", "2024-03-12", "Chicago", {"dead": 0, "injured": 2}),
    ("A mill burned", "fire", "1998-06-01", "Chicago", {}),
]
_MARK = re.compile(r"\[([^]]+):(\d+)\]|\{(\d+) (\w+):([^}]+)\}")


def invented_result(articles=ARTICLES, events=EVENTS):
    documents, mentions, figures = [], [[] for _ in events], [[] for _ in events]
    for name, day, outlet, story, title, marked in articles:
        text, date = _plain(marked), day and datetime.date(2024, 3, day)
        for mark in _MARK.finditer(marked):
            start = len(_plain(marked[: mark.start()]))
            end = start + len(mark[1] or mark[5])
            if mark[1]:
                event = int(mark[2])
                sentence = (
                    len(re.match(r"(?s)(.*\.\s+)?", text[:start])[0]),
                    text.index(".", end) + 1,
                )
                mentions[event].append(Mention(name, start, end, mark[1], sentence_span=sentence))
            else:
                where = name, start, end, outlet, date, len(mentions[event]) - 1
                figures[event].append(Figure(mark[4], int(mark[3]), mark[5], *where))
        documents.append(Document(name, text, title=title, date=date, source=outlet, story=story))
    named = {document.id: document for document in documents}
    rows = (_event(n, *row, mentions[n], figures[n], named) for n, row in enumerate(events))
    titles = {d.story: d.title for d in reversed(documents)}
    stories = (Story(n, titles[n], 1) for n in sorted(titles))
    skipped = (Skipped("fr", "not English"),)
    return Clustering((), skipped, tuple(documents), tuple(stories), tuple(rows))


def _plain(marked):
    return _MARK.sub(lambda mark: mark[1] or mark[5], marked)


def _event(n, title, kind, date, place, facts, mentions, figures, documents):
    reporting = [documents[name] for name in dict.fromkeys(m.doc for m in mentions)]
    outlets = tuple(dict.fromkeys(d.source for d in reporting))
    where = ("region", "country", "latitude", "longitude", "precision")
    return Event(
        id=n,
        key=f"e-{n:012x}",
        label=mentions[0].text,
        sentence=reporting[0].text[slice(*mentions[0].sentence_span)],
        mentions=tuple(mentions),
        figures=tuple(figures),
        documents=len(reporting),
        distinct_documents=len(reporting),
        sources=len(outlets),
        source_names=outlets,
        first_date=reporting[0].date,
        last_date=reporting[-1].date,
        first_report=reporting[0].id,
        story=reporting[0].story,
        status="happened",
        title=title,
        kind=kind,
        date=date,
        place=place,
        confidence=(0.9, 0.8, 0.7, 0.3, 0.6, 0.5, 0.95, 0.4)[n % 8],
        evidence=Support(title=(0,), sentence=(0,), date=(0,), place=(0,)),
        **dict(zip(where, PLACES[place], strict=True)),
        **facts,
    )


def as_stored(result, scope="store", **changes):
    """Returns the result as a store's. `e2={...}` gives the third event other values."""
    events = [
        replace(e, **{"change": "same", "revision": f"r{e.id}"} | changes.get(f"e{e.id}", {}))
        for e in result.events
    ]
    return replace(
        result,
        scope=scope,
        events=tuple(e for e in events if e.verdict != "reject"),
        rejected=tuple(e for e in events if e.verdict == "reject"),
        stories=tuple(replace(story, key=f"s-{story.id}") for story in result.stories),
    )


def many_events(count):
    articles = [(f"{n}", 5, "CNN", n, f"Fire {n}", f"Barn {n} [burned:{n}].") for n in range(count)]
    rows = [(f"Barn {n} burned", "fire", "2024-03-04", None, {}) for n in range(count)]
    return invented_result(articles, rows)


# The Arabic article starts with a Latin name, and has an English paragraph. Its first mention
# leaves out the attached "and", and the Hindi one ends inside a cluster of letters.
FOREIGN_ARTICLES = [
    ("ar", 5, "أخبار الميناء", 0, "KTV: انفجار في الميناء يقتل 12",
     "KTV: و[قُتِل:0] {12 dead:١٢ شخصا} بالانفجار في مدينة أسـوان قرب البحر.\n\n"
     "The port (الميناء) was [closed:1] on Monday.\n\nوقال أحمد إن التحقيق مستمر (منذ 3 أيام)."),
    ("hi", 6, "नगर समाचार", 1, "बाज़ार में आग",
     "मुम्बई के बाज़ार में [विस्:2]फोट से पाँच लोगों का काम रुका, २५ घायल."),
    ("ru", 6, "Вести Кельма", 2, "Пожар на складе", "После войны [СГОРЕЛ:3] ещё один склад."),
    ("de", 7, "Kelmer Bote", 3, "Unfall", "Ein Bus [kippte:4] auf der Straße in Mu\u0308nchen um."),
    ("fr", 7, "Le Kelmois", 4, "Grève", "La [grève:5] a fermé l’aéroport."),
]  # fmt: skip
FOREIGN_EVENTS = [
    ("KTV: انفجار يقتل 12", "explosion", "2024-03-04", "Miami", {"actors": ("أحمد", "علي")}),
    ("The port was closed", "other", "2024-03-04", None, {}),
    ("बाज़ार में विस्फोट", "explosion", "2024-03-05", None, {"injured": 25}),
    ("Сгорел склад", "fire", "2024-03-05", None, {}),
    ("Ein Bus kippte um", "accident", "2024-03-06", None, {}),
    ('=\u200fإضراب، "عام"\u200c', "protest", "2024-03-06", None, {}),
]


def foreign_result():
    """Returns events in five languages. Each article's id is its language."""
    result = invented_result(FOREIGN_ARTICLES, FOREIGN_EVENTS)
    documents = tuple(replace(document, language=document.id) for document in result.documents)
    return replace(result, documents=documents)
