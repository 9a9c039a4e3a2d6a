// One event, whole, whatever the filters: its facts, who reported it and when, and its sentences.
import { current, filtersOf, go, link } from "./address.js";
import { bars } from "./bars.js";
import { duplicateButton, pendingNote, rowActions } from "./correcting.js";
import { distinct, duplicates, eventByKey, grouped, isAddition, isStore, outlets, outletsOf } from "./data.js";
import { about, between, button, element, heading, section } from "./dom.js";
import { downloadButton, mentionRecord } from "./download.js";
import { facts } from "./facts.js";
import { eventMap } from "./map.js";
import { eventCard } from "./review.js";
import { articleLink, badges, cards, paged, quote } from "./rows.js";
import { ascending, count, day, days, number } from "./wording.js";
import { alignedAs, isolated, passage } from "./writing.js";

const byDay = (a, b) => ascending(a.article.date, b.article.date);

function table(name, titles, items, cellsOf, atOnce) {
  const row = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  const body = element("tbody", {}), more = paged(body, items, (item) => row("td", cellsOf(item)), { name, atOnce });
  return [element("table", { id: name }, element("thead", {}, row("th", titles)), body), more];
}

function figures(event) {
  const all = event.details.figures.toSorted((a, b) => ascending(a.kind, b.kind));
  const cellsOf = (figure) => {
    const { date, source, id, language } = figure.article;
    return [`${number(figure.value)} ${figure.kind}`, articleLink(figure, isolated(figure.text, language)), [isolated(source ?? `Article ${id}`), about(day(date))]];
  };
  return all.length > 0 && section("Figures", table("figures", ["Figure", "As reported", "Source"], all, cellsOf, 10));
}

function reportingOutlets(event) {
  const groups = [...grouped(event.details.mentions.toSorted(byDay), ({ article }) => article.source)].filter(([outlet]) => outlet);
  const cellsOf = ([outlet, mentions]) => [
    isolated(outlet),
    articleLink(mentions[0], day(mentions[0].article.date) ?? "Undated"),
    number(distinct(mentions.map(({ article }) => article)).length),
  ];
  const list = table("outlets", ["Outlet", "First report", "Articles"], groups, cellsOf, 50);
  return groups.length > 0 && section(`Reported by ${count(groups.length, "outlet")}`, list);
}

// A store's report knows all of the store's outlets, also where it shows only an addition.
function silentOutlets(event) {
  const reporting = new Set(outletsOf(event.articles)), silent = outlets.filter((outlet) => !reporting.has(outlet));
  const title = silent.length ? `No mention found in ${count(silent.length, "outlet")}` : "Every outlet reported it";
  return outlets.length > 0 && section(title, element("p.silent", {}, between(", ", silent.map((outlet) => isolated(outlet)))));
}

function likelyDuplicates(event, state) {
  const others = duplicates().filter((pair) => pair.includes(event)).map((pair) => pair.find((each) => each !== event));
  const draw = (other) => eventCard(
    other, state, duplicateButton(other, event, "One event: keep this page's row"), duplicateButton(event, other, "One event: keep that row"),
  );
  return others.length > 0 && section("Likely duplicates", cards(others, draw, { name: "pairs" }));
}

// Buttons that lead straight to the sections, past all the links before them.
function shortcuts(sections) {
  const buttons = Object.entries(sections).filter(([, part]) => part).map(([name, part]) => button(name, () => {
    part.firstChild.focus({ preventScroll: true });
    part.scrollIntoView();
  }));
  return element("nav.actions", { ariaLabel: "Parts of this event" }, element("span.about", {}, "Go to"), buttons);
}

function missingView() {
  const cause = isAddition && about("It shows only what one addition changed. The report of the whole store may have the event.");
  return { title: "No such event", found: "", body: [heading("This report has no such event"), cause, link({}, "Go to the events")] };
}

export function eventView(selection) {
  const { state, query } = selection, event = eventByKey(state.event);
  if (!event) return missingView();
  const { since, until } = state, isInDays = ({ article: { date } }) => !(since || until) || ((since ?? date) <= date && date <= (until ?? date));
  const mentions = query.bestFirst(event.details.mentions.filter(isInDays).sort(byDay));
  const stateFor = (from, to) => ({ ...filtersOf(state), event: state.event, since: from, until: to });
  const dates = event.articles.map(({ date }) => (date ? [date] : []));
  const chart = bars(dates, { chosen: { from: since, to: until }, stateFor, noun: "article", caption: "Articles by day" });
  const period = (since || until) && about(since && until && `Reported ${days(since, until)}`, link(stateFor(), "All days"));
  const sections = {
    Outlets: reportingOutlets(event),
    Figures: figures(event),
    Sentences: section("Sentences", chart, period, element("div", { id: "sentences" }, cards(mentions, (m) => quote(m, query), { atOnce: 30 }))),
  };
  const map = eventMap([event], (pin) => go({ view: "map", pin, days: current().days }));
  const sizes = [count(event.documents, "article"), event.sources && count(event.sources, "outlet")];
  const body = [
    alignedAs(event.title, heading(isolated(event.title, event.language, query.marked(event.title)), badges(event))),
    event.sentence !== event.title && passage("p.lead", event.sentence, event.language, query.marked(event.sentence)),
    shortcuts(sections),
    isStore && [rowActions(event), pendingNote(event)],
    element(
      "div.columns",
      {},
      element("div", {}, facts(event, selection), likelyDuplicates(event, state), sections.Figures),
      element("div", {}, map.body, sections.Outlets, silentOutlets(event)),
    ),
    sections.Sentences,
  ];
  const download = downloadButton(event.key, mentions, mentionRecord, "mention");
  return { title: event.title, found: sizes.filter(Boolean).join(", "), download, body, start: map.start };
}
