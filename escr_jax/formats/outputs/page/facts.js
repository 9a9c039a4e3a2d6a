// An event's facts. A chosen one has the words that gave it right under it.
import { current, link } from "./address.js";
import { TOLLS, listed, stories } from "./data.js";
import { about, between, element } from "./dom.js";
import { PRECISIONS } from "./pins.js";
import { articleLink, cards, isolatedHeadline, placeName, quote, quoted, storyLink } from "./rows.js";
import { ascending, capital, day, number, percent } from "./wording.js";
import { isolated, isolatedNames } from "./writing.js";

const PAGING = { name: "sources", atOnce: 3 };

// The reports that give the event's own figure come first, and then the latest.
function figureQuotes(event, toll) {
  const figures = event.details.figures.filter(({ kind }) => kind === toll);
  figures.sort((a, b) => (b.value === event[toll]) - (a.value === event[toll]) || ascending(b.article.date ?? "", a.article.date ?? ""));
  const words = (figure) => (
    articleLink(figure, element("b", {}, `${number(figure.value)}: `), element("mark", {}, isolated(figure.text, figure.article.language)))
  );
  return figures.length > 0 && cards(figures, (figure) => quoted(words(figure), figure.article), PAGING);
}

function sources(event, fact, query) {
  const mentions = event.details.evidence[fact];
  const quotes = TOLLS.includes(fact) ? figureQuotes(event, fact) : mentions.length > 0 && cards(mentions, (m) => quote(m, query), PAGING);
  const isCorrected = listed(event.corrected).includes(fact);
  const isQuoted = event.details.figures.some(({ kind, value }) => kind === fact && value === event[fact]);
  const note = isCorrected ? "An analyst set this. Any words here are what the reports said."
    : !quotes ? "No one sentence gave this."
    : TOLLS.includes(fact) ? !isQuoted && "None of these gives the event's own figure, so check it."
    : ["title", "date", "place"].includes(fact) && "The article's headline, date or dateline may be what says it.";
  return element("div", { id: "sources" }, quotes, note && about(note));
}

export function facts(event, { state, query }) {
  const corrected = listed(event.corrected);
  const row = (label, value, name) => [
    element("dt", {}, label),
    element("dd", {}, value || "Not given", corrected.includes(name) && [" ", element("span.badge", {}, "corrected")]),
  ];
  const traced = (label, fact, text, more) => {
    const isOpen = Boolean(text) && state.fact === fact;
    const toggle = text && link(() => ({ ...current(), fact: isOpen ? null : fact, sources: null }), text);
    if (toggle) Object.assign(toggle, { id: `fact-${fact}`, ariaExpanded: `${isOpen}` });
    return [row(label, toggle && [toggle, more], fact), isOpen && element("dd.sources", {}, sources(event, fact, query))];
  };
  const pin = event.pin ? `${PRECISIONS[event.precision] ?? "At"} (${event.latitude}, ${event.longitude})` : "Not on the map";
  const first = event.details.mentions.find(({ article }) => article.id === `${event.first_report}`);
  const rows = [
    row("Kind", event.kind, "kind"),
    traced("When", "date", day(event.date)),
    traced("Where", "place", isolatedNames(placeName(event), ", "), about(pin)),
    TOLLS.filter((toll) => event[toll] !== null).map((toll) => traced(capital(toll), toll, `${number(event[toll])} ${toll}`)),
    traced("Who", "actors", isolatedNames(event.actors, "; ")),
    traced("To whom", "victims", isolatedNames(event.victims, "; ")),
    row("Status", event.status, "status"),
    event.confidence !== null && row("Sure", `${percent(event.confidence)} that it is one real event`),
    traced("Title", "title", "Where it is from"),
    row("Story", storyLink(stories.get(event.story))),
    row("First report", first && articleLink(first, between(" · ", [isolated(first.article.source), day(first.article.date), isolatedHeadline(first.article)]))),
    row("Key", element("code", {}, event.key)),
  ];
  return [about("Choose a fact for the words that gave it."), element("dl.facts", {}, rows)];
}
