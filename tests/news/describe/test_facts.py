"""Facts from reports that are written by hand, so that no model decides. They are invented."""

from datetime import date

import pytest

from escr_jax.config import NewsConfig
from escr_jax.news.describe.facts import event_facts
from escr_jax.news.describe.votes import Voter
from escr_jax.news.reports import Claim, Report, Stated
from escr_jax.places.gazetteer import places_named

AT = (0, 4)


def town(name, region):
    return next(p for p, _ in places_named(name) if (p.level, p.region) == ("town", region))


def claims(weights):
    return tuple(Claim(value, weight, AT) for value, weight in weights.items())


def report(*, title="A ferry sank", day=None, dead=None, places=None, names=None, **traits):
    cells = {"certainty": 1, "main": 1, "planned": 0, "fresh": 0, "is_main": True} | traits
    return Report(
        mentions=(AT,),
        kinds={"accident": 1},
        titles=claims({title: 0.8}),
        days=claims({(day, day, False): 0.9} if day else {}),
        names=claims(names or {}),
        actors=(),
        victims=(),
        tolls={} if dead is None else {"dead": claims({dead: 0.95})},
        figures=(),
        places=claims(places or {}),
        **cells,
    )


def facts(*dated):
    """Each argument pairs a day of March 2024 with a report."""
    voters = [
        Voter(dated_report, n, date(2024, 3, day), {AT: n})
        for n, (day, dated_report) in enumerate(dated)
    ]
    return event_facts(voters, NewsConfig())


@pytest.mark.parametrize(
    ("tolls", "dead"),
    [
        ([(5, 4), (5, 4), (5, 4), (7, 11)], 11),
        ([(5, None), (5, None), (8, 1)], 1),
        ([(5, 9), (5, 9), (6, 9), (6, 9), (7, 2)], 9),
        ([(5, 9), *[(6, 9)] * 6, (6, 40)], 9),
        ([(5, 1), (5, None), (6, None), (6, None)], None),
        ([(5, 0)], 0),
        ([(5, None)], None),
    ],
)
def test_a_rising_toll_takes_the_latest_figure_and_a_stray_one_is_outvoted(tolls, dead):
    cells, _ = facts(*((day, report(dead=figure)) for day, figure in tolls))
    assert cells["dead"] == dead


def test_passing_references_do_not_outvote_a_toll():
    passing = [(9, report(main=0, is_main=False))] * 8
    assert facts((5, report(dead=4)), *passing)[0]["dead"] == 4


def test_a_date_leads_to_the_reports_that_gave_it():
    days = "2024-03-04", None, "2024-03-04", "2024-02-20"
    cells, support = facts(*((5, report(day=day)) for day in days))
    assert (cells["date"], support.date) == ("2024-03-04", (0, 2))


@pytest.mark.parametrize(("fresh", "day"), [(0.9, "2024-03-05"), (0.2, None)])
def test_only_breaking_news_has_its_articles_day(fresh, day):
    assert facts((5, report(fresh=fresh)))[0]["date"] == day


def test_a_plan_comes_to_pass():
    plans = [(4, report(planned=1))] * 3
    assert facts(*plans)[0]["status"] == "planned"
    assert facts(*plans, (8, report()))[0]["status"] == "happened"


def test_one_sure_report_settles_a_town_and_doubt_leaves_an_area():
    tennessee, texas = town("Paris", "Tennessee"), town("Paris", "Texas")
    unsure = report(places={tennessee: 0.45, texas: 0.45}, names={"Paris": 0.9})
    cells, _ = facts((5, unsure), (5, report(places={tennessee: 0.95})))
    assert (cells["place"], cells["region"], cells["precision"]) == ("Paris", "Tennessee", "town")
    cells, _ = facts((5, unsure))
    assert (cells["place"], cells["region"], cells["country"]) == ("Paris", None, "United States")
    assert cells["precision"] == "country"


def test_a_town_that_is_not_listed_has_its_name_and_no_pin():
    cells, _ = facts((5, report(names={"PORT ELVAN": 0.9})))
    assert (cells["place"], cells["latitude"], cells["precision"]) == ("Port Elvan", None, None)


def test_the_title_says_most_of_the_others():
    titles = "It went down", "The ferry sank off Port Elvan", "A ferry sank near Port Elvan at dawn"
    assert facts(*((5, report(title=title)) for title in titles))[0]["title"] == titles[1]


def test_a_report_is_stored_whole():
    whole = report(day="2024-03-04", dead=4, places={town("Paris", "Texas"): 0.5})
    whole = Report(**vars(whole) | {"figures": (Stated("dead", 4, 7, 12, AT),)})
    assert Report.from_json(whole.to_json()) == whole
