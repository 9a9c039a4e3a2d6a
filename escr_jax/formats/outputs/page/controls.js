// The header: the views, the filters as they apply, and what the page leaves out.
import { FILTERS, current, go, link, only, refiltered } from "./address.js";
import { bars } from "./bars.js";
import { articles, daysOf, outlets, skipped, stories, totals } from "./data.js";
import { between, byId, element } from "./dom.js";
import { isFiltered } from "./selection.js";
import { count, day, days, number } from "./wording.js";

const VIEWS = { overview: "Overview", events: "Events", stories: "Stories" };
const TYPING = 150; // milliseconds after a key, before the search runs
const dates = daysOf(articles);
let timer;

export const viewOf = (state) =>
  state.event ? "event" : Object.hasOwn(VIEWS, state.view) ? state.view : "overview";

// One search is one step of the history, however many keys it took.
function search() {
  const state = current(), q = byId("q").value, view = state.view === "stories" ? "stories" : "events";
  const next = refiltered(state, { q, view, words: null, event: null, fact: null });
  go(next, { replace: Boolean(state.q && q && !state.event) });
}

function drawTotals() {
  const span = dates.length && days(dates[0], dates.at(-1));
  const sizes = [count(articles.length, "article"), outlets.length && count(outlets.length, "outlet")];
  const found = [count(stories.length, "story", "stories"), count(totals.events, "event")];
  byId("summary").append(...between(" · ", [...sizes, ...found, span]));
  const lost = [[totals.textsLeftOut, "article's text", "articles' texts"], [totals.eventsLeftOut, "event"]];
  const what = lost.filter(([n]) => n).map((part) => count(...part)).join(" and ");
  byId("left-out").hidden = !what;
  byId("left-out").textContent = `To stay quick, this page leaves out ${what}, the least important first. `
    + "Search reads only what is here. The JSON and CSV outputs have every event.";
  const listed = totals.skipped > skipped.length ? ` (the first ${skipped.length} are listed)` : "";
  byId("skipped").hidden = !totals.skipped;
  byId("skipped").firstChild.textContent = `${number(totals.skipped)} skipped${listed}`;
  byId("skipped").lastChild.append(...skipped.map(([id, reason]) => element("li", {}, `${id}: ${reason}`)));
}

export function setUpControls() {
  drawTotals();
  for (const outlet of outlets) byId("outlet").append(element("option", { value: outlet }, outlet));
  for (const { id, title } of stories) byId("story").append(element("option", { value: id }, title));
  byId("outlet").parentNode.hidden = !outlets.length;
  for (const key of ["from", "to"]) {
    Object.assign(byId(key), { min: dates[0] ?? "", max: dates.at(-1) ?? "" });
    byId(key).parentNode.hidden = !dates.length;
  }
  for (const key of ["from", "to", "outlet", "story"]) {
    byId(key).onchange = () => go(refiltered(current(), { [key]: byId(key).value }));
  }
  byId("q").oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(search, TYPING);
  };
  byId("filters").open = matchMedia("(min-width: 48rem)").matches;
}

// Each filter that applies, as a link that takes it off.
function chips({ state, query }) {
  const chip = (text, changes) => {
    const node = link(refiltered(state, changes), `${text} ✕`);
    return Object.assign(node, { className: "chip", ariaLabel: `Remove the filter: ${text}` });
  };
  const { q, from, to, outlet, story } = state;
  const period = from && to ? days(from, to) : from ? `from ${day(from)}` : to && `until ${day(to)}`;
  const none = Object.fromEntries(FILTERS.map((key) => [key, null]));
  return [
    q && chip(`Search: ${q}`, { q: null, words: null }),
    query.outlets.length && chip(`Read as an outlet: ${query.outlets.join(", ")}`, { words: 1 }),
    period && chip(`Reported ${period}`, { from: null, to: null }),
    outlet && chip(`Outlet: ${outlet}`, { outlet: null }),
    story && chip(`Story: ${stories[story]?.title ?? story}`, { story: null }),
    isFiltered(state) && link(refiltered(state, none), "Clear all"),
  ].filter(Boolean);
}

export function drawControls(selection) {
  const { state } = selection, view = viewOf(state);
  clearTimeout(timer);
  for (const key of ["q", "from", "to", "outlet", "story"]) {
    if (byId(key).value !== (state[key] ?? "")) byId(key).value = state[key] ?? "";
  }
  const tabs = Object.entries(VIEWS).map(([own, name]) => {
    const tab = link({ ...only(state, FILTERS), view: own }, name);
    return Object.assign(tab, { id: `view-${own}`, ariaCurrent: own === view ? "page" : null });
  });
  byId("views").replaceChildren(...tabs);
  byId("chips").replaceChildren(...chips(selection));
  const chart = view !== "event" && bars(selection.anyDay, state, "day");
  byId("timeline").replaceChildren(chart || "");
  byId("timeline").hidden = !chart;
}
