"""These test the report in the Chromium on the PATH, or an installed Firefox.

Firefox needs Playwright 1.64, because release 1.66 sends a command that Firefox 153 lacks:

pip install --target=runs/playwright playwright==1.64.1
PYTHONPATH=runs/playwright ESCR_BROWSERS=firefox pytest tests/formats/test_report.py
"""

import csv
import io
import os
import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect, sync_playwright

from escr_jax import Store
from escr_jax.cli import predict
from escr_jax.formats.outputs import report_data
from escr_jax.formats.outputs.event_tables import event_table
from escr_jax.formats.outputs.predictions import csv_lines
from escr_jax.formats.outputs.report import report_page
from escr_jax.formats.outputs.report_data import Whole
from escr_jax.results import Clustering, Lookalike, event_columns, event_records
from tests.formats.report_cases import as_stored, foreign_result, invented_result, many_events

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PROGRAMS = {
    "chromium": ("chromium", "chromium-browser", "google-chrome"),
    "firefox": ("firefox-esr", "firefox"),
}
PHONE, DESKTOP = {"width": 390, "height": 700}, {"width": 1200, "height": 800}
RESULT = invented_result()
SHOOTING, ARREST, SPEECH, CHOICE, FLOOD, LAW, WOUNDING, FIRE = RESULT.events
FOREIGN = foreign_result()
ARABIC, CLOSURE, HINDI, RUSSIAN, GERMAN, FRENCH = FOREIGN.events


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module", params=os.environ.get("ESCR_BROWSERS", "chromium").split(","))
def context(request, downloads):
    if not (path := next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {request.param} on the PATH")
    options = {"args": QUIET} if request.param == "chromium" else {"channel": "moz-firefox"}
    with sync_playwright() as playwright:
        browser = getattr(playwright, request.param).launch(
            executable_path=path, downloads_path=downloads, **options
        )
        yield browser.new_context(offline=True, viewport=DESKTOP, locale="en-US")
        browser.close()


@pytest.fixture
def show(context, tmp_path):
    """Opens a result's page offline. It must raise no error, open no dialog and load nothing."""
    page, faults, files = context.new_page(), [], []

    def answer(dialog):
        if dialog.type != "beforeunload":
            faults.append(dialog)
        dialog.accept()

    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", answer)
    page.on("request", lambda r: r.url.startswith((tmp_path.as_uri(), "blob:")) or faults.append(r))

    def opened(result=RESULT, address="", whole=None, size=None):
        files.append(tmp_path / f"{len(files)}.html")
        text = result if isinstance(result, str) else report_page(result, whole)
        files[-1].write_text(text, encoding="utf-8")
        if size:
            page.set_viewport_size(size)
        page.goto(files[-1].as_uri() + address)
        return page

    yield opened
    page.evaluate("localStorage.clear()")
    page.close()
    assert faults == []


def expect_rows(page, *events, within=""):
    expect(page.locator(f"{within} a.title")).to_have_text([event.title for event in events])


def search(page, words):
    page.fill("#q", words)
    expect(page.locator(".chip").first).to_have_text(f"Search: {words} ✕")
    return page.locator("a.title").all_text_contents()


def cells(page, table):
    return page.locator(f"{table} tr").evaluate_all(
        "rows => rows.slice(1).map(row => [...row.cells].map(cell => cell.textContent))"
    )


@pytest.fixture
def download(context, downloads, tmp_path):
    """Presses a button, and returns the file that the browser has saved."""

    def saved(page, button="#download button"):
        if context.browser.browser_type.name == "chromium":
            with page.expect_download() as started:
                page.click(button)
            return shutil.copy(started.value.path(), tmp_path / started.value.suggested_filename)
        page.click(button)
        for _ in range(200):  # Playwright hears nothing of Firefox's download.
            page.wait_for_timeout(100)
            for file in downloads.glob("*.csv"):
                if file.stat().st_size:
                    return shutil.move(file, tmp_path / file.name)
        raise TimeoutError("Firefox saved no file")

    return saved


def rows_of(file):
    return list(csv.DictReader(io.StringIO(file.read_text("utf-8-sig"))))


def events_file(result):
    text = "".join(csv_lines(event_columns(result), event_records(result)))
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_the_table_has_each_events_facts_and_sorts_with_empty_cells_last(show):
    page = show()
    assert cells(page, ".events")[0] == [
        *("1", "Gunmen shot diners", "shooting", "4 Mar 2024", "Miami Florida, United States"),
        *("3", "1", "", "3", "90%"),
    ]
    expect(page.locator("#sums")).to_have_text("15 dead · 3 injured · 1 arrested")
    expect(page.locator("#skipped")).to_contain_text("fr: not English")
    page.press("#sort-dead", "Enter")
    expect_rows(page, FLOOD, SHOOTING, WOUNDING, ARREST, SPEECH, CHOICE, LAW, FIRE)
    page.keyboard.press("Enter")
    expect_rows(page, WOUNDING, SHOOTING, FLOOD, ARREST, SPEECH, CHOICE, LAW, FIRE)


def test_totals_by_kind_week_and_place_follow_the_filters(show):
    page = show(address="#view=totals")
    assert cells(page, "#by-kind")[0] == ["shooting", "2", "3", "3", ""]
    assert [row[:3] for row in cells(page, "#by-week")] == [
        ["From Monday 1 Jun 1998", "1", ""],
        ["From Monday 4 Mar 2024", "2", "3"],
        ["From Monday 11 Mar 2024", "4", "0"],
        ["No exact day", "1", "12"],
        ["All", "8", "15"],
    ]
    assert [row[:2] for row in cells(page, "#by-country")] == [
        *(["United States", "5"], ["Peru", "1"], ["Not known", "2"], ["All", "8"])
    ]
    page.click("#kinds summary")
    page.check("#kinds [value=shooting]")
    page.check("#kinds [value=arrest]")
    page.keyboard.press("Escape")
    assert cells(page, "#by-region")[0] == ["Florida, United States", "2", "3", "1", "1"]
    page.select_option("#by", "town")
    page.locator("#by-town").get_by_text("Chicago").click()
    expect_rows(page, WOUNDING)


def test_days_are_those_of_the_event_or_of_its_reports(show):
    page = show()
    page.click("#day-2024-03-12")
    expect_rows(page, WOUNDING)
    expect(page.locator("#offers")).to_contain_text("Not counted: 1 event with no exact day")
    page.select_option("#days", "reported")
    expect_rows(page, SHOOTING, SPEECH, CHOICE)
    page.select_option("#outlet", "CNN")
    expect_rows(page, SHOOTING)


def test_the_chart_follows_the_search_and_is_one_stop_for_tab(show):
    page = show()
    expect(page.locator("#day-earlier")).to_have_attribute("title", "Before 4 Mar 2024: 1 event")
    search(page, "shootings")
    bars = page.locator("#timeline a").evaluate_all("bars => bars.map(b => [b.title, b.tabIndex])")
    assert bars == [["4 Mar 2024: 1 event", 0], ["12 Mar 2024: 1 event", -1]]
    page.press("#day-2024-03-04", "ArrowRight")
    page.keyboard.press("Enter")
    expect_rows(page, WOUNDING)


def test_a_long_span_opens_into_single_days(show):
    undated = tuple(replace(document, date=None) for document in RESULT.documents)
    page = show(replace(RESULT, documents=undated))
    for period in ("2024", "2024-03-13"):
        page.click(f"#day-{period}")
    expect_rows(page, LAW)


def test_the_map_shows_how_exact_each_pin_is_and_follows_the_filters(show):
    page = show(address="#view=map")
    pins = page.locator(".pins .pin")
    assert pins.evaluate_all("pins => pins.map(pin => [pin.className, pin.textContent])") == [
        *(["pin town", "2"], ["pin town several", "2"], ["pin region", "1"], ["pin country", "1"])
    ]
    chicago, miami, texas, peru = (pin.bounding_box() for pin in pins.all())
    assert chicago["y"] < texas["y"] < miami["y"] < peru["y"]
    assert texas["x"] < chicago["x"] < miami["x"] < peru["x"]
    expect(page.locator(".legend")).to_contain_text("2 events with no pin")
    page.press(".pin.several", "Enter")
    expect(pins).to_have_text(["1", "1"])
    page.get_by_label("Hialeah, Florida, United States: 1 event, 1 arrested").click()
    expect_rows(page, ARREST)
    page.click(".chip")
    search(page, "floods")
    expect(pins).to_have_count(1)
    expect(pins).to_have_attribute("title", "Somewhere in Texas, United States: 1 event, 12 dead")


def test_a_shared_pin_says_that_some_of_its_events_are_not_exact(show):
    near_miami = replace(FLOOD, latitude=SHOOTING.latitude, longitude=SHOOTING.longitude)
    page = show(replace(RESULT, events=(SHOOTING, near_miami)), "#view=map")
    page.get_by_label("2 events, 15 dead, 1 injured. Known only by region or country: 1").click()
    town, region = (page.locator(f".pins .{name}").bounding_box() for name in ("town", "region"))
    assert region["y"] >= town["y"] + town["height"]


def test_the_map_moves_by_keyboard_and_by_dragging(show):
    page = show(address="#view=map&place=country:Peru")
    pin, ruler = page.locator(".pins .pin"), page.locator(".ruler").text_content()
    start = pin.bounding_box()
    page.press("#map", "ArrowLeft")
    assert pin.bounding_box()["x"] == pytest.approx(start["x"] + 80, abs=1)
    box = page.locator("#map").bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 50)
    page.mouse.down()
    page.mouse.move(box["x"] + 120, box["y"] + 50, steps=2)
    page.mouse.up()
    assert pin.bounding_box()["x"] == pytest.approx(start["x"], abs=1)
    page.press("#map", "+")
    expect(page.locator(".ruler")).not_to_have_text(ruler)


def test_the_download_has_the_counted_rows_as_the_events_file_has_them(show, download):
    page, expected = show(), events_file(RESULT)
    assert [list(row.items()) for row in rows_of(download(page))] == [
        list(row.items()) for row in expected
    ]
    page = show(address="#view=map&outlet=CNN&sort=-date")
    expect(page.locator("#found")).to_have_text("3 events")
    assert rows_of(download(page)) == [expected[event.id] for event in (LAW, SHOOTING, FLOOD)]


def test_a_story_of_one_article_has_its_events_and_names_their_download(show, download):
    page = show(address="#view=stories")
    page.locator(".story").get_by_text("A week of vigils on the bay").click()
    expect_rows(page, SHOOTING)
    file = download(page)
    assert file.name == "events-a-week-of-vigils-on-the-bay.csv"
    assert [row["story_title"] for row in rows_of(file)] == ["A week of vigils on the bay"]


def test_a_word_that_names_an_outlet_is_searched_for_and_the_outlet_offered(show):
    page = show()
    for words, event, outlet in (
        ("Michael Bloomberg", SPEECH, "Bloomberg"),
        ("CNN debate", SPEECH, "CNN"),
        ("Miami shooting", SHOOTING, "miami.example"),
    ):
        assert search(page, words) == [event.title]
        expect(page.locator("#offers")).to_contain_text(f"Only reports by {outlet}")
    page.click("#offers a")
    expect(page.locator(".chip")).to_have_text(["Search: shooting ✕", "Outlet: miami.example ✕"])


def test_a_search_takes_whole_words_in_any_form(show):
    page = show()
    for spellings, events in (
        (("voted", "vote", "votes"), {CHOICE, LAW}),
        (("press",), {CHOICE}),
        (("pres*",), {CHOICE, FLOOD, LAW}),
        (("Zoë O’Rourke’s", '"zoe o\'rourke"', ARREST.key), {ARREST}),
        (("shootings in Chicago",), {WOUNDING}),
    ):
        for words in spellings:
            assert set(search(page, words)) == {event.title for event in events}, words
    expect(page.locator(".event .match")).to_have_text(["Chicago", "Chicago"])


def test_a_storys_title_finds_the_story(show):
    page = show()
    assert search(page, "A week of vigils on the bay") == [SHOOTING.title]
    search(page, "Recipes for spring")
    expect(page.locator("#offers")).to_contain_text("Story: Recipes for spring")
    page.click("#view-stories")
    page.click(".story a")
    expect(page.locator("#view")).to_contain_text("The story's 1 article")


def test_an_event_is_whole_whatever_led_to_it(show, download):
    page = show(address="#q=pier&outlet=CNN&days=reported&from=2024-03-12")
    page.click("a.title")
    assert cells(page, "#outlets") == [
        ["miami.example", "5 Mar 2024", "1"],
        ["Bloomberg", "6 Mar 2024", "1"],
        ["CNN", "12 Mar 2024", "1"],
    ]
    expect(page.locator(".silent")).to_have_text("Kelm Herald, Orsa Courier")
    expect(page.locator("#sentences li").first.locator(".match")).to_have_text("pier")
    assert [row["doc"] for row in rows_of(download(page))] == ["c", "a", "b"]


def test_an_additions_report_says_so_and_lists_all_that_grew(show):
    changes = {
        "e0": {"change": "merged", "gained": ("c",), "former_keys": ("e-0",)},
        "e1": {"change": "new", "gained": ("b",)},
        "e2": {"change": "grew", "gained": ("d", "x")},
    }
    added = as_stored(replace(RESULT, events=RESULT.events[:3]), "addition", **changes)
    page = show(added, whole=Whole(3, 7, ["CNN", "Valley Post"]))
    expect(page.locator("#notices")).to_contain_text("only what one addition changed")
    expect_rows(page, ARREST, within="#changes-new")
    expect_rows(page, SPEECH, SHOOTING, within="#changes-grew")
    expect(page.locator("#changes-grew .badge")).to_have_text(["+2 articles", "+1 article"])
    page.evaluate("location.hash = 'event=e-0'")
    expect(page.locator("#view h2")).to_contain_text(SHOOTING.title)
    expect(page.locator(".silent")).to_contain_text("Valley Post")


def test_links_to_an_article_and_a_story_hold_in_the_next_report(show):
    stored = as_stored(RESULT)
    page = show(stored, "#story=s-2")
    page.get_by_role("link", name="Rivals clash", exact=True).click()
    address = page.evaluate("location.hash")
    page = show(replace(stored, documents=stored.documents[::-1]), address)
    expect(page.locator("#article-title")).to_have_text("Rivals clash")
    expect_rows(page, SPEECH, CHOICE)


def test_a_tapped_fact_has_its_words_in_view_on_a_phone(show):
    page = show(address=f"#event={SHOOTING.key}", size={"width": 390, "height": 480})
    page.click("#fact-dead")
    words = page.locator("#sources mark")
    expect(words).to_have_text(["three dead", "two people died"])
    expect(words.first).to_be_in_viewport(ratio=1)
    words.first.click()
    expect(page.locator("#article-text .chosen")).to_have_text("three dead")
    expect(page.locator("#article-text .chosen")).to_be_in_viewport()


def test_the_outlets_are_three_keys_from_an_opened_event(show):
    page = show()
    page.locator("a.title").first.press("Enter")
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("Reported by 3 outlets")).to_be_focused()


def test_no_view_is_wider_than_a_phone(show):
    page = show(as_stored(RESULT), size=PHONE)
    page.click("#filters > summary")
    page.check(f"#select-{SHOOTING.key}")
    page.check(f"#select-{ARREST.key}")
    for view in ("map", "totals", "stories", "review", "events"):
        page.click(f"#view-{view}")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], view
    boxes = [control.bounding_box() for control in page.locator("a.bar, a.title, #views a").all()]
    assert min(min(box["width"], box["height"]) for box in boxes) >= 24


def test_back_returns_to_the_row_that_was_left(show):
    page = show(many_events(70))
    page.press(".more", "Enter")
    expect(page.locator("a.title").nth(50)).to_be_focused()
    row = page.locator("a.title").nth(60)
    row.click()
    expect(page.locator("#view h2")).to_have_text("Barn 60 burned")
    page.evaluate("history.back()")
    expect(row).to_be_focused()
    expect(row).to_be_in_viewport()


def test_back_returns_to_the_mark_that_was_left_and_then_to_the_sentence(show):
    page = show(address=f"#event={SHOOTING.key}")
    sentence = page.locator("#sentences a").nth(1)
    sentence.press("Enter")
    expect(page.locator("#article-text .chosen")).to_be_in_viewport()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#view h2")).to_have_text(ARREST.title)
    page.evaluate("history.back()")
    mark = page.locator("#article-text").get_by_role("link", name="arrested")
    expect(mark).to_be_focused()
    expect(mark).to_be_in_viewport()
    page.keyboard.press("Escape")
    expect(sentence).to_be_focused()


def test_a_selection_that_ends_outside_leaves_the_article_open(show):
    page = show(address="#doc=a")
    box = page.locator("#article-text").bounding_box()
    page.mouse.move(box["x"] + 200, box["y"] + 10)
    page.mouse.down()
    page.mouse.move(5, box["y"] + 10, steps=3)
    page.mouse.up()
    expect(page.locator("#article")).to_be_visible()
    page.mouse.click(5, 5)
    expect(page.locator("#article")).to_be_hidden()


def test_a_typed_date_is_one_step_and_a_reversed_range_is_explained(show):
    page = show(address="#to=2024-03-05")
    steps = page.evaluate("history.length")
    page.focus("#from")
    page.keyboard.type("03122024")
    expect(page.locator("#problem")).to_contain_text("12 Mar 2024, is after the last, 5 Mar 2024")
    assert page.evaluate("history.length") == steps + 1
    page.get_by_text("Swap them").click()
    expect_rows(page, ARREST, SPEECH, CHOICE, WOUNDING)


def test_a_wrong_address_still_gives_a_page(show):
    page = show()
    for address, text in (
        ("event=x", "no such event"),
        ("view=x&sort=x&kind=x&from=2024-02-30&story=9e9&place=x&only=x", "No events"),
        ("view=map&map=1,x&pin=x", "No events"),
        ("doc=x&at=x", "no such article"),
    ):
        page.evaluate("address => location.hash = address", address)
        expect(page.locator("#article[open], main").last).to_contain_text(text)


def test_users_text_stays_text(show):
    markup = "</script><!--<script><img src=x onerror=alert(1)> $data"
    article = (markup, None, markup, 0, markup, f"😀😀 {markup} A ferry [sank:0].")
    result = invented_result([article], [(markup, "accident", None, "Miami", {})])
    (document,), (event,) = result.documents, result.events
    event = replace(event, place=markup, actors=(markup,))
    document = replace(document, url="javascript:alert(1)")
    page = show(as_stored(replace(result, documents=(document,), events=(event,))))
    for view in ("map", "totals", "stories", "review"):
        page.click(f"#view-{view}")
        assert page.locator("img").count() == 0
    page.click(".event blockquote > a")
    expect(page.locator("#article-title")).to_have_text(markup)
    expect(page.locator("#article-text .chosen")).to_have_text("sank")
    assert page.locator("#article-text").text_content() == document.text
    assert page.locator("img, a:not([href^='#'])").count() == 0


def test_the_page_says_what_it_left_out_and_still_counts_those_articles(show, monkeypatch):
    monkeypatch.setattr(report_data, "MOST_CHARACTERS", 0)
    page = show(whole=Whole(10, 7))
    expect(page.locator("#notices")).to_contain_text("the 2 least important events")
    expect(page.locator("#notices")).to_contain_text("the text of 7 articles")
    assert search(page, "Monday") == [SHOOTING.title]
    page.click("a.title")
    expect(page.locator("#found")).to_have_text("3 articles, 3 outlets")


def test_an_empty_result(show):
    page = show(Clustering(()))
    for view in ("map", "totals", "events"):
        page.click(f"#view-{view}")
        expect(page.locator("#found")).to_have_text("0 events")
    assert page.locator("#view-review").count() == 0


def test_the_review_has_keys_likely_duplicates_and_the_least_sure_first(show, download):
    alike = (Lookalike(WOUNDING.key, "", None, None), Lookalike("e-ff", "Shots", "2024", "Miami"))
    changes = {
        "e0": {"likely_duplicates": alike, "corrected": ("dead",)},
        "e6": {"likely_duplicates": (Lookalike(SHOOTING.key, "", None, None),)},
        "e7": {"verdict": "reject"},
    }
    page = show(as_stored(RESULT, **changes), "#view=review")
    expect_rows(page, CHOICE, LAW, FLOOD, SPEECH, ARREST, SHOOTING, WOUNDING)
    expect(page.locator(".event").first).to_contain_text(CHOICE.key)
    expect(page.locator("td.corrected")).to_have_text("3")
    expect(page.locator(".pair")).to_have_count(2)
    page.click(f"#merge-{SHOOTING.key}-{WOUNDING.key}")
    page.click(f"#merge-{WOUNDING.key}-{SHOOTING.key}")
    page.click(f"#merge-{SHOOTING.key}-e-ff")
    page.select_option("#only", "rejected")
    page.click(f"#reject-{FIRE.key}")
    rows = rows_of(download(page, "#download-corrections"))
    assert [(row["key"], row["duplicate_of"], row["verdict"]) for row in rows] == [
        *((WOUNDING.key, SHOOTING.key, ""), (SHOOTING.key, "e-ff", ""), (FIRE.key, "", ""))
    ]


def test_a_correction_is_checked_outlasts_a_reload_and_changes_only_its_cells(show, download):
    stored = as_stored(RESULT)
    page = show(stored, f"#event={SHOOTING.key}")
    page.press(f"#correct-{SHOOTING.key}", "Enter")
    page.fill("#edit-injured", "")
    for name, wrong, right in (("date", "2024-02-30", "2024-02"), ("dead", "many", "0")):
        page.fill(f"#edit-{name}", wrong)
        page.keyboard.press("Enter")
        expect(page.locator("#editor input:invalid")).to_have_id(f"edit-{name}")
        page.fill(f"#edit-{name}", right)
    page.keyboard.press("Enter")
    expect(page.locator(f"#correct-{SHOOTING.key}")).to_be_focused()
    edited = events_file(stored)[0] | {"date": "2024-02", "dead": "0", "injured": ""}
    assert rows_of(download(page, "#download-corrections")) == [edited]
    page.reload()
    expect(page.locator(".pending")).to_contain_text("dead 3 → 0")
    page.click("#view-review")
    page.get_by_text("Undo").click()
    expect(page.locator("#tray")).to_be_hidden()


def test_the_store_takes_the_pages_corrections(show, download, fast, news, tmp_path):
    store, file = Store(tmp_path / "news.db", fast), tmp_path / "store.html"
    first, second, third, fourth = store.add(news[:8]).events[:4]

    def report():
        assert predict.main([f"--store={store.path}", f"--report={file}"]) == 0
        return show(file.read_text("utf-8"), "#view=review&sort=rank")

    page = report()
    page.click(f"#correct-{first.key}")
    page.fill("#edit-dead", "77")
    page.fill("#edit-place", "Lyon, France")
    page.keyboard.press("Enter")
    page.click(f"#reject-{second.key}")
    for event in (third, fourth):
        page.press(f"#select-{event.key}", "Space")
    page.keyboard.press("Enter")
    expect(page.locator("#confirm-selected")).to_be_focused()
    page.get_by_text(f"One event: keep {third.key}").click()
    expect(page.locator(".choice :checked")).to_have_count(0)
    expect(page.locator(f"#select-{fourth.key}")).to_be_focused()
    store.apply(download(page, "#download-corrections"))
    corrected = store.event(first.key)
    assert (corrected.dead, corrected.country) == (77, "France")
    assert set(corrected.corrected) == {"dead", "place"}
    assert store.event(second.key).verdict == "reject"
    assert store.event(fourth.key).key == third.key
    page = report()
    expect(page.locator("#tray")).to_be_hidden()
    expect(page.locator("td.dead.corrected")).to_have_text("77")
    expect(page.locator(f"#select-{second.key}")).to_have_count(0)


def attributes(locator, *names):
    return locator.evaluate_all(
        "(nodes, names) => nodes.map(node => names.map(name => node[name]))", list(names)
    )


def test_a_search_finds_other_spellings_in_each_script_but_no_other_word(show):
    page = show(FOREIGN)
    for spellings, events in (
        (("قتل", "اسوان", "الإنفجار", "شخصا 12", "بحر", "المدينه", "انفج*"), [ARABIC]),
        (("बाजार", "बा\u095bार", "मुंबई", "पांच", "काम", "25", "٢٥"), [HINDI]),
        (("сгорел еще", "ВОЙНЫ", "вои\u0306ны"), [RUSSIAN]),
        (("STRASSE", "München", "munchen"), [GERMAN]),
        (("aeroport", "l'aéroport", "greve"), [FRENCH]),
        (("कम", "воины", "حر"), []),
    ):
        for words in spellings:
            page.evaluate("q => location.hash = new URLSearchParams({ q })", words)
            expect(page.locator("#q")).to_have_value(words)
            expect_rows(page, *events)
    page.fill("#q", "انفجار قتل")
    expect(page.locator("blockquote .match")).to_have_text(["وقُتِل", "بالانفجار"])


def test_each_paragraph_has_its_own_direction_and_marks_cut_no_word(show):
    page = show(FOREIGN, "#doc=ar")
    stretches = page.locator("#article-text .stretch")
    assert attributes(stretches, "dir", "lang") == [["rtl", "ar"], ["ltr", ""], ["rtl", "ar"]]
    assert page.locator("#article-text").text_content() == FOREIGN.documents[0].text
    expect(page.locator("#article-text a")).to_have_text(["وقُتِل", "closed"])
    expect(page.locator("#article-body .about").first).to_contain_text("5 Mar 2024 · Arabic")
    mention = HINDI.mentions[0]
    page.evaluate("at => location.hash = `doc=hi&at=${at}`", f"{mention.start}-{mention.end}")
    expect(page.locator("#article-text .chosen")).to_have_text("विस्फोट")


def test_right_to_left_text_starts_at_the_right_and_leaves_its_neighbours_in_order(show):
    page = show(as_stored(FOREIGN), f"#event={ARABIC.key}")
    line, title = (page.locator(f"#view h2 {part}").bounding_box() for part in ("", "bdi"))
    assert title["x"] + title["width"] == pytest.approx(line["x"] + line["width"], abs=1)
    for names in ("#fact-actors bdi", "#sentences .about bdi"):
        first, second = (name.bounding_box() for name in page.locator(names).all())
        assert first["x"] < second["x"]
    page.click(f"#correct-{ARABIC.key}")
    expect(page.locator("#edit-title")).to_have_css("direction", "rtl")
    page.fill("#edit-dead", "١٣")
    page.keyboard.press("Enter")
    expect(page.locator(".pending")).to_have_text("To apply: dead empty → 13")


def test_downloads_and_workbooks_keep_text_in_any_script(show, download, tmp_path):
    titles = [event.title for event in FOREIGN.events]
    rows = rows_of(download(show(FOREIGN)))
    assert rows == events_file(FOREIGN)
    assert [row["title"] for row in rows] == [*titles[:-1], f"'{titles[-1]}"]
    openpyxl, columns = pytest.importorskip("openpyxl"), event_columns(FOREIGN)
    (workbook,) = event_table(tmp_path / "events.xlsx", columns, event_records(FOREIGN))
    _, *sheet = openpyxl.load_workbook(io.BytesIO(workbook)).active.values
    assert [row[columns.index("title")] for row in sheet] == titles
