// The table of events, which any of its columns sorts.
import { current, link, refiltered } from "./address.js";
import { choiceBox, pendingNote, rowActions } from "./correcting.js";
import { alphabetical, isStore, listed, reportedTolls } from "./data.js";
import { between, element } from "./dom.js";
import { badges, eventLink, paged, placeName, quote } from "./rows.js";
import { capital, day, number, percent } from "./wording.js";
import { alignedAs, isolated, passage } from "./writing.js";

const figure = (title, value) => ({ title, value, isNumber: true, largestFirst: true, text: (event) => number(value(event)) });

// A column has the `value` that sorts it. Its `text` is that value, unless it has another.
const COLUMNS = {
  rank: { title: "Rank", value: (event) => event.rank, isNumber: true, text: (event) => number(event.rank + 1) },
  title: { title: "Event", value: (event) => event.title },
  kind: { title: "Kind", value: (event) => event.kind },
  date: { title: "Date", value: (event) => event.date, text: (event) => day(event.date) },
  place: { title: "Place", value: (event) => placeName(event) || null },
  ...Object.fromEntries(reportedTolls.map((toll) => [toll, figure(capital(toll), (event) => event[toll])])),
  articles: figure("Articles", (event) => event.documents),
  sure: { title: "Sure", value: (event) => event.confidence, isNumber: true, text: (event) => percent(event.confidence) },
};

// The rarer tolls share one column, or the table would not fit a laptop's screen.
const RARER = reportedTolls.filter((toll) => !["dead", "injured"].includes(toll));
const LAYOUT = Object.keys(COLUMNS).filter((name) => !RARER.slice(1).includes(name)).map((name) => (name === RARER[0] ? RARER : [name]));

const classesOf = ([name, ...others]) => (others.length ? ".rarer" : `.${name}${COLUMNS[name].isNumber ? ".number" : ""}`);

// The address names a column, after a minus sign where the largest comes first.
function orderOf(sort = "") {
  const name = sort.replace(/^-/, "");
  return Object.hasOwn(COLUMNS, name) ? { name, sign: name === sort ? 1 : -1 } : null;
}

// An empty cell comes last in both directions. With no `sort` a search has its best hits first.
export function sorted(events, { state, query }, usualSort) {
  const order = orderOf(state.sort) ?? orderOf(usualSort);
  if (!order && !query.needles.length) return events;
  const relevance = (event) => Math.sqrt(event.distinct_documents) * (1 + 9 * query.fit(event) ** 2);
  const { value, isNumber } = order ? COLUMNS[order.name] : { value: relevance, isNumber: true };
  const compare = isNumber ? (a, b) => a - b : alphabetical, sign = order?.sign ?? -1;
  const values = events.map((event) => [value(event), event]);
  values.sort(([a], [b]) => (a === null || b === null ? (a === null) - (b === null) : sign * compare(a, b)));
  return values.map(([, event]) => event);
}

function header(names, order) {
  const sorters = names.map((name) => {
    const sign = order?.name === name ? order.sign : 0, sort = (sign ? sign > 0 : COLUMNS[name].largestFirst) ? `-${name}` : name;
    const sorter = link(() => refiltered(current(), { sort, map: current().map }), COLUMNS[name].title);
    return Object.assign(sorter, { id: `sort-${name}`, className: sign ? "sorts" : "" });
  });
  const ariaSort = names.includes(order?.name) ? (order.sign > 0 ? "ascending" : "descending") : null;
  return element(`th${classesOf(names)}`, { scope: "col", ariaSort }, between(", ", sorters));
}

// The sentence that shows why a row is a hit, or else the event's own.
function sentence(event, selection) {
  const { mentions, evidence } = event.details;
  const readable = [...evidence.sentence, ...mentions].filter((mention) => mention.start !== undefined);
  const chosen = readable.filter((mention) => selection.isChosen(mention.article));
  const [best] = selection.query.bestFirst(chosen.length ? chosen : readable);
  return best ? quote(best, selection.query) : passage("blockquote", event.sentence, event.language, selection.query.marked(event.sentence));
}

function titleCell(event, selection, isReview) {
  const { state, query } = selection, title = eventLink(event, state, query.marked(event.title));
  title.className = "title";
  return [
    alignedAs(event.title, element("div", {}, title, badges(event), isStore && [" ", element("code.about", {}, event.key)])),
    isStore && pendingNote(event),
    (isReview || query.needles.length > 0) && sentence(event, selection),
    isReview && rowActions(event),
  ];
}

function placeCell(event, query) {
  const [first, ...around] = placeName(event).split(", ");
  const marked = (name) => isolated(name, null, query.marked(name));
  return first && [marked(first), around.length > 0 && element("span.around", {}, " ", between(", ", around.map(marked)))];
}

function content(names, event, selection, isReview) {
  if (names.length > 1) {
    return between(", ", names.map((toll) => event[toll] !== null && element("span", {}, `${number(event[toll])} ${toll}`)));
  }
  const [name] = names, { value, text = value } = COLUMNS[name];
  if (name === "title") return titleCell(event, selection, isReview);
  return name === "place" ? placeCell(event, selection.query) : text(event);
}

function row(event, selection, isReview) {
  const corrected = listed(event.corrected);
  const cells = LAYOUT.map((names) => {
    const cell = element(`td${classesOf(names)}`, {}, content(names, event, selection, isReview));
    cell.dataset.unit = names[0] === "articles" && event.documents === 1 ? "article" : names[0];
    cell.classList.toggle("corrected", names.some((name) => corrected.includes(name)));
    return cell;
  });
  return element("tr.event", {}, isStore && element("td.choice", {}, choiceBox(event)), cells);
}

// `events` are in the order that `sorted` gave them, with the same `usualSort`.
export function eventTable(events, selection, { usualSort, isReview = false, paging } = {}) {
  if (!events.length) return element("p.nothing", {}, "No events.");
  const order = orderOf(selection.state.sort) ?? orderOf(usualSort ?? (selection.query.needles.length ? "" : "rank"));
  const headers = LAYOUT.map((names) => header(names, order)), body = element("tbody", {});
  for (const sorter of paging ? headers.flatMap((cell) => [...cell.children]) : []) sorter.id += `-${paging.name}`;
  const more = paged(body, events, (event) => row(event, selection, isReview), paging);
  const head = element("thead", {}, element("tr", {}, isStore && element("td.choice", {}), headers));
  return [element("div.wide", {}, element("table.events", {}, head, body)), more];
}
