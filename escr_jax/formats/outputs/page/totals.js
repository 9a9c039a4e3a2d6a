// The events that are shown, counted and summed by kind, by week and by place.
import { current, go, link, refiltered } from "./address.js";
import { alphabetical, grouped, reportedTolls, sumOf } from "./data.js";
import { about, element, heading, option, section } from "./dom.js";
import { downloadButton, eventsFound } from "./download.js";
import { paged } from "./rows.js";
import { LEVELS } from "./selection.js";
import { sorted } from "./table.js";
import { DAYS, ascending, capital, day, later, mondayOf, number } from "./wording.js";
import { isolatedNames } from "./writing.js";

// A group has a `name`, which is "" where it is not known, and the `filter` that shows its events.
const largestFirst = (groups) =>
  groups.sort((a, b) => !a.name - !b.name || b.events.length - a.events.length || alphabetical(a.name, b.name));

const groupsOf = (events, nameOf, filterOf) =>
  [...grouped(events, nameOf)].map(([name, some]) => ({ name, events: some, filter: filterOf(name) }));

function weeks(selection) {
  const { byReport, state } = selection, mondays = new Map();
  const weekOf = (event) => {
    const [date] = selection.datesOf(event).filter((each) => each.length === DAYS && selection.covers(each)).sort();
    if (date && !mondays.has(date)) mondays.set(date, mondayOf(date));
    return mondays.get(date) ?? "";
  };
  // An event is counted in the week of its first report, and no filter chooses just those.
  const filterOf = (monday) => monday && !byReport && {
    from: state.from > monday ? state.from : monday,
    to: state.to < later(monday, 6) ? state.to : later(monday, 6),
  };
  return groupsOf(selection.events, weekOf, filterOf).sort((a, b) => ascending(a.name || null, b.name || null));
}

function totalsTable(column, groups, { events, state }, { worded = (name) => isolatedNames(name, ", "), unknown = "Not known" } = {}) {
  const most = Math.max(1, ...groups.map((group) => group.events.length));
  const figures = (some) => [some.length, ...reportedTolls.map((toll) => sumOf(some, toll))].map((n) => element("td.number", {}, number(n)));
  const row = ({ name, events: some, filter }) => {
    const text = name ? worded(name) : unknown, label = filter ? link(refiltered(state, { ...filter, view: "events" }), text) : text;
    return element("tr", {}, element("th.share", { scope: "row", style: `--share: ${(100 * some.length) / most}%` }, label), figures(some));
  };
  const titles = ["events", ...reportedTolls].map((name) => element("th.number", { scope: "col" }, capital(name)));
  const head = element("thead", {}, element("tr", {}, element("th", { scope: "col" }, capital(column)), titles));
  const foot = element("tfoot", {}, element("tr", {}, element("th", { scope: "row" }, "All"), figures(events)));
  const body = element("tbody", {}), more = paged(body, groups, row, { name: `${column}-rows`, atOnce: 26 });
  const record = ({ name, events: some }) => (
    { [column]: name, events: some.length, ...Object.fromEntries(reportedTolls.map((toll) => [toll, sumOf(some, toll)])) }
  );
  return [
    element("div.wide", {}, element("table.totals", { id: `by-${column}` }, head, body, foot)),
    element("div.actions", {}, more, downloadButton(`totals by ${column}`, groups, record, "row")),
  ];
}

// Where all the events are in one country, its regions say more.
function levelOf({ state, events }) {
  if (Object.hasOwn(LEVELS, state.by)) return state.by;
  const differ = (level) => new Set(events.map((event) => event.areas[level]).filter(Boolean)).size > 1;
  return Object.keys(LEVELS).find(differ) ?? "town";
}

export function totalsView(selection) {
  const { events, byReport } = selection, level = levelOf(selection);
  const choice = element("select", { id: "by" }, Object.keys(LEVELS).map((name) => option(name, capital(name))));
  choice.value = level;
  choice.onchange = () => go({ ...current(), by: choice.value }, { replace: true });
  const kinds = groupsOf(events, (event) => event.kind ?? "", (kind) => kind && { kind });
  const places = groupsOf(events, (event) => event.areas[level], (name) => ({ place: `${level}:${name}` }));
  const body = [
    Object.assign(heading("Totals"), { className: "unseen" }),
    about("A toll is the sum over the events that report one. An empty cell means that none does."),
    section("By kind", totalsTable("kind", largestFirst(kinds), selection)),
    section("By place", element("label.inline", {}, "Count by ", choice), totalsTable(level, largestFirst(places), selection)),
    section(
      byReport ? "By week of the first report" : "By week",
      totalsTable("week", weeks(selection), selection, { worded: (monday) => `From Monday ${day(monday)}`, unknown: "No exact day" }),
    ),
  ];
  return { title: "Totals", ...eventsFound(sorted(events, selection), selection), body };
}
