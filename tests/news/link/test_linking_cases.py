"""What the bundled `fast` must join and keep apart. All texts are invented."""

import itertools
import random

import pytest

QUAKE_WORDS = {"earthquake", "quake", "tremor", "temblor"}


def documents_by_event(result, words):
    found = (sorted({m.doc for m in c.mentions if m.text in words}) for c in result.clusters)
    return sorted(filter(None, found))


@pytest.mark.parametrize(
    "texts",
    [
        ["Anna Millstone was arrested.", "Carlos Millstone was fined."],
        [
            "Police in Boston arrested James Woodview on March 20.",
            "Police in Miami arrested James Marford on March 24.",
        ],
        ["Teresa Quill resigned as mayor of Brenna.", "Owen Quill resigned as mayor of Tessick."],
    ],
)
def test_a_shared_name_makes_no_event(fast, texts):
    assert [cluster.documents for cluster in fast.predict(texts).clusters] == [1, 1]


def quake_reports(sentences):
    leads = itertools.product(
        ["A strong", "A powerful", "A magnitude 6.8", "A violent", "A major"],
        ["earthquake", "quake", "tremor"],
        ["struck", "hit", "shook", "rocked", "jolted"],
        ["the Orsa valley", "Kelm in the Orsa valley", "the Orsa region", "towns across Orsa"],
        ["on Friday", "early on Friday", "before dawn", "on Friday, officials said"],
    )
    seconds = [
        "The quake killed at least {} people.",
        "Some {} people died in the earthquake.",
        "Hospitals treated {} people after the tremor.",
        "The earthquake destroyed {} houses in Kelm.",
    ]
    thirds = [
        "Rescuers dug through the rubble for {} hours.",
        "The army sent {} trucks with tents.",
        "About {} villages lost power.",
    ]
    generator = random.Random(0)
    reports = []
    for lead in generator.sample(list(leads), 1000):
        more = [
            generator.choice(templates).format(generator.randint(12, 90))
            for templates in (seconds, thirds)
        ]
        reports.append(" ".join([" ".join(lead) + ".", *more[: sentences - 1]]))
    return reports


@pytest.mark.parametrize("sentences", [1, 3])
def test_a_thousand_reports_of_one_earthquake_are_one_event(fast, sentences):
    result = fast.predict(quake_reports(sentences))
    assert documents_by_event(result, QUAKE_WORDS) == [list(range(1000))]
    assert len(result.stories) == 1


def test_hundreds_of_arrests_in_different_towns_stay_apart(fast):
    generator = random.Random(0)
    parts = ["Bre Dra Fli Gro Kna Plo Stu Tri", "ck ll mp nd sk tt", "ow ick ard ery ant ish eth"]
    names = ["".join(syllables) for syllables in itertools.product(*map(str.split, parts))]
    generator.shuffle(names)
    texts = [
        f"Police in {town}ville arrested {generator.choice(['James', 'Ruth', 'Ian'])} {person} "
        f"on {generator.choice(['Monday', 'Tuesday'])}."
        for town, person in zip(names[:300], reversed(names), strict=False)
    ]
    assert documents_by_event(fast.predict(texts), {"arrested"}) == [[n] for n in range(300)]


FERRY = [
    "The ferry Good Intent sank off Port Elvan on Monday, and 31 people drowned.",
    "Divers reached the Good Intent on Tuesday, a day after the ferry sank off Port Elvan.",
    "Port Elvan is in mourning after the sinking of the ferry Good Intent.",
]


def test_one_clause_years_later_joins_its_event(fast):
    later = (
        "The council approved a budget of 40 million crowns on Thursday. Most goes to schools "
        "and roads. It includes a memorial to the ferry Good Intent, which sank off Port Elvan in "
        "2021. The opposition voted against it."
    )
    dates = ["2021-03-01", "2021-03-02", "2021-03-03", "2024-10-10"]
    records = [{"text": t, "date": d} for t, d in zip([*FERRY, later], dates, strict=True)]
    result = fast.predict(records)
    assert documents_by_event(result, {"sank", "sinking"}) == [[0, 1, 2, 3]]
    assert [document.story for document in result.documents] == [0, 0, 0, 1]


def test_a_plural_and_a_generic_word_bridge_nothing(fast):
    texts = [
        "A shooting at a market in Kelm left four people dead on Saturday.",
        "Police named the man behind Saturday's shooting at the Kelm market.",
        "A shooting at a bar in Tessick left nine people dead on Sunday.",
        "The mayor of Tessick visited the bar where Sunday's shooting took place.",
        "The shootings in Kelm and Tessick shocked us all. A mass shooting can happen anywhere.",
    ]
    result = fast.predict(texts)
    assert documents_by_event(result, {"shooting"}) == [[0, 1], [2, 3], [4]]


@pytest.mark.parametrize(
    ("text", "word", "status"),
    [
        ("A bomb exploded in Kelm on Monday.", "exploded", "happened"),
        ("The two leaders will meet in Kelm next week.", "meet", "planned"),
        ('"We are ready," the minister said.', "said", "reported speech"),
        ("Such attacks could kill thousands.", "kill", "not actual"),
        ("Nobody was injured.", "injured", "not actual"),
    ],
)
def test_status(fast, text, word, status):
    assert [c.status for c in fast.predict([text]).clusters if c.label == word] == [status]


def test_outlets_and_leads_come_before_one_outlets_repeats(fast):
    fire = [
        "A fire destroyed a grain warehouse in Tessick on Monday.",
        "Police suspect arson in Monday's fire at a Tessick grain warehouse.",
        "Farmers lost their harvest in the fire at the Tessick grain warehouse.",
    ]

    def first(fire_sources, ferry_sources):
        records = zip(fire + FERRY, fire_sources + ferry_sources, strict=True)
        result = fast.predict([{"text": t, "source": s} for t, s in records])
        return {mention.doc for mention in result.clusters[0].mentions}

    assert first("abc", "aaa") == {0, 1, 2}
    assert first("aaa", "abc") == {3, 4, 5}


def test_past_the_lead_a_doubtful_mention_is_linked_only_if_reported_or_given(fast, monkeypatch):
    lead = "A fire destroyed the Norrby warehouse in Kelm on Monday."
    text = f"{lead} The fire in Kelm was out by noon."
    fires = [{"start": at, "end": at + 4} for at in (text.index("fire"), text.rindex("fire"))]

    def sizes(document, reports=False, **keys):
        reader = fast.model.reader
        with monkeypatch.context() as patch:
            patch.setattr(fast.model.news, "config", fast.model.news.config.replace(keys))
            if not reports:
                patch.setattr(reader, "config", reader.config.replace({"mention_threshold": 1.0}))
            return [len(c.mentions) for c in fast.predict([document]).clusters if c.label == "fire"]

    assert sizes(text, reports=True, link_lead=0, link_status=1) == [2]
    assert sizes(text, link_lead=0) == [2]
    assert sizes(text, link_lead=2, link_status=1) == [2]
    assert sizes(text, link_lead=1, link_status=1) == [1, 1]
    assert sizes(text, link_lead=0, link_status=1) == [1, 1]
    assert sizes({"text": text, "mentions": fires}, link_lead=0, link_status=1) == [2]
