import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from escr_jax.formats import report

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    if not (path := next(filter(None, map(shutil.which, names)), None)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium is on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def show(browser, tmp_path):
    """Open a result's page offline. It must raise no error, open no dialog and load nothing."""
    page, file, faults = browser.new_page(offline=True), tmp_path / "events.html", []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
    page.on("request", lambda r: r.url == file.as_uri() or faults.append(r.url))

    def opened(result):
        file.write_text(report.report_page(result), encoding="utf-8")
        page.goto(file.as_uri())
        return page

    yield opened
    page.close()
    assert faults == []


@pytest.fixture(scope="module")
def result(fast, root):
    return fast.predict(root / "examples" / "articles.csv")


def test_from_a_story_to_an_article_and_back(show, result):
    page, event = show(result), result.clusters[0]
    expect(page.locator(".story").first).to_contain_text("5 articles")
    expect(page.locator("#skipped")).to_contain_text("fr-1: not English")
    expect(page.locator("#left-out")).to_be_hidden()
    page.locator(".event summary").first.click()
    expect(page.locator(".mention mark")).to_have_text([m.text for m in event.mentions])
    page.locator(".mention").first.click()
    document = next(d for d in result.documents if d.id == event.mentions[0].doc)
    assert page.locator("#article-text").text_content() == document.text
    marked = sorted(
        (m.start, m.text) for c in result.clusters for m in c.mentions if m.doc == document.id
    )
    expect(page.locator("#article-text mark")).to_have_text([text for _, text in marked])
    page.locator("#article-text mark", has_text="collapsed").click()
    expect(page.locator(".event .label")).to_have_text(["collapsed"])


def test_search_and_timeline(show, result):
    page = show(result)
    page.fill("#search", "PICKETS gate")
    expect(page.locator(".story")).to_have_count(1)
    expect(page.locator(".story")).to_contain_text("arrested")
    page.get_by_text("Show all").click()
    expect(page.locator(".story")).to_have_count(4)
    page.locator(".bars button").last.click()
    expect(page.locator(".story h2")).to_have_text(["Tremor rattles Tessick"])


def test_users_text_stays_text(show, fast):
    markup = "</script><!--<script><img src=x onerror=alert(1)> $data"
    text = f"😀😀 A ferry sank. {markup}"
    fields = {
        "id": markup,
        "text": text,
        "title": markup,
        "source": markup,
        "url": "javascript:alert(1)",
    }
    page = show(fast.predict([fields, {"id": f"{markup}2", "text": ""}]))
    expect(page.locator(".story h2")).to_have_text(markup)
    page.locator(".event summary", has=page.locator("mark", has_text="sank")).click()
    page.locator(".mention").first.click()
    expect(page.locator("#article-text .chosen")).to_have_text("sank")
    assert page.locator("#article-text").text_content() == text
    assert page.locator("img, a").count() == 0
    expect(page.locator("#timeline")).to_be_hidden()


def test_the_page_says_what_it_left_out(show, result, monkeypatch):
    monkeypatch.setattr(report, "MOST_CHARACTERS", len(result.documents[0].text))
    expect(show(result).locator("#left-out")).to_contain_text("leaves out 10 articles")


def test_the_page_names_only_what_it_left_out(show, result, monkeypatch):
    mentions = sum(len(event.mentions) for event in result.clusters)
    monkeypatch.setattr(report, "MOST_MENTIONS", mentions - 1)
    expect(show(result).locator("#left-out")).to_contain_text("leaves out 1 event and 1 mention,")


def test_an_empty_result(show, fast):
    expect(show(fast.predict([])).locator("#summary")).to_contain_text("0 articles")
