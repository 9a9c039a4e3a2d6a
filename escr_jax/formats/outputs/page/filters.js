// The controls that filter the events, and what applies now.
import { FILTERS, current, go, link, refiltered } from "./address.js";
import { bars } from "./bars.js";
import { alphabetical, distinct, events, outlets, stories } from "./data.js";
import { about, byId, element, fill, option } from "./dom.js";
import { storyLink } from "./rows.js";
import { prepareSearch } from "./search.js";
import { LEVELS, SUBSETS, placeOf } from "./selection.js";
import { count, day, days, isDay } from "./wording.js";
import { alignedAs, isolatedPlace, isolatedString } from "./writing.js";

const FIELDS = ["q", "days", "from", "to", "place", "outlet", "story", "only"];
const TYPING = 200; // milliseconds after a key, before the search runs
const MOST_OFFERS = 4;
let timer, gesture, typedIn;

// All that is typed in a field, from its getting the focus, is one step of the history.
function apply(field, changes) {
  typedIn = field;
  go(refiltered(current(), changes), { gesture });
  typedIn = null;
}

// While a date is typed, its field holds nothing, or years such as 0002 and 0020.
function dateChanged({ target: field }) {
  if (isDay(field.value) || !(field.value || field.validity.badInput)) apply(field, { [field.id]: field.value });
}

function placeOptions() {
  return Object.entries(LEVELS).map(([level, label]) => {
    const names = distinct(events.map((event) => event.areas[level] || null)).sort(alphabetical);
    return names.length > 0 && element("optgroup", { label }, names.map((name) => option(`${level}:${name}`, isolatedPlace(name))));
  });
}

function setUpKinds() {
  const kinds = distinct(events.map((event) => event.kind)).sort(), menu = byId("kinds");
  const boxes = kinds.map((value) => element("input", { type: "checkbox", value }));
  fill(menu.lastElementChild, boxes.map((box) => element("label", {}, box, box.value)));
  menu.parentNode.hidden = !kinds.length;
  menu.onchange = () => apply(menu, { kind: boxes.filter((box) => box.checked).map((box) => box.value).join(",") });
  menu.onkeydown = ({ key }) => {
    if (key !== "Escape") return;
    menu.open = false;
    menu.firstElementChild.focus();
  };
  for (const type of ["pointerdown", "focusin"]) addEventListener(type, ({ target }) => menu.contains(target) || (menu.open = false));
}

export function setUpFilters() {
  const options = {
    place: placeOptions().filter(Boolean),
    outlet: outlets.map((outlet) => option(outlet, isolatedString(outlet))),
    story: [...stories.values()].map(({ name, title }) => option(name, isolatedString(title))),
    only: Object.entries(SUBSETS).map(([name, [text]]) => option(name, text)),
  };
  for (const [key, nodes] of Object.entries(options)) {
    for (const node of nodes) byId(key).append(node);
    byId(key).parentNode.hidden = !nodes.length;
  }
  for (const key of ["days", ...Object.keys(options)]) byId(key).onchange = ({ target }) => apply(target, { [key]: target.value });
  byId("from").onchange = byId("to").onchange = dateChanged;
  setUpKinds();
  byId("q").oninput = ({ target }) => {
    clearTimeout(timer);
    timer = setTimeout(() => apply(target, { q: target.value }), TYPING);
  };
  byId("q").addEventListener("focus", () => prepareSearch(), { once: true });
  document.querySelector("body > header").addEventListener("focusin", () => (gesture = Symbol()));
  byId("filters").open = matchMedia("(min-width: 48rem)").matches;
}

// Each filter that applies, as a link that takes it off.
function chips({ state, story, byReport }) {
  const { q, from, to, kind, pin, outlet, only } = state, place = placeOf(state);
  const period = from && to ? days(from, to) : from ? `from ${day(from)}` : to && `until ${day(to)}`;
  const pinned = pin && events.find((event) => event.pin === pin);
  const applied = [
    [q && `Search: ${isolatedString(q)}`, "q"],
    [period && `${byReport ? "Reported" : "Happened"} ${period}`, "from", "to"],
    [kind && `Kind: ${kind.replaceAll(",", ", ")}`, "kind"],
    [place && (place.name ? `Place: ${isolatedPlace(place.name)}` : `No known ${place.level}`), "place"],
    [pin && `Pin: ${isolatedPlace(pinned?.areas[pinned.precision] || pin)}`, "pin"],
    [outlet && `Outlet: ${isolatedString(outlet)}`, "outlet"],
    [state.story && `Story: ${story ? isolatedString(story.title) : "one that this report lacks"}`, "story"],
    [Object.hasOwn(SUBSETS, only) && SUBSETS[only][0], "only"],
  ].filter(([text]) => text);
  const without = (keys) => refiltered(state, Object.fromEntries(keys.map((key) => [key, null])));
  const links = applied.map(([text, ...keys]) => (
    Object.assign(link(without(keys), `${text} ✕`), { className: "chip", ariaLabel: `Remove the filter: ${text}` })
  ));
  return [links, applied.length > 1 && link(without(FILTERS), "Clear all")];
}

// What else a search may mean, and what the chosen days leave out.
function offers(selection) {
  const { state, query, mayBeInPeriod } = selection;
  const byOutlet = query.outlets.filter(({ outlet }) => outlet !== state.outlet).slice(0, MOST_OFFERS).map(({ outlet, rest }) => (
    link(refiltered(state, { outlet, q: rest }), `Only reports by ${isolatedString(outlet)}`)
  ));
  const titled = state.story ? [] : distinct([...query.namedStories, ...query.stories]).slice(0, MOST_OFFERS / 2);
  const mayBeCut = !selection.events.length && /[\p{L}\p{M}\p{N}]$/u.test(query.q);
  const vague = mayBeInPeriod.length > 0 && `Not counted: ${count(mayBeInPeriod.length, "event")} with no exact day that may belong here`;
  const parts = [
    ...byOutlet,
    ...titled.map((story) => ["Story: ", storyLink(story)]),
    mayBeCut && link(refiltered(state, { q: `${query.q}*` }), `Search for words that start with “${isolatedString(query.q.split(" ").at(-1))}”`),
  ].filter(Boolean);
  return [parts.length > 0 && about(...parts), vague && about(vague)];
}

function reversal({ state, isReversed }) {
  const { from, to } = state;
  return isReversed && [`The first day, ${day(from)}, is after the last, ${day(to)}. `, link(refiltered(state, { from: to, to: from }), "Swap them")];
}

function chart(selection) {
  const { state, byReport, anyDay } = selection;
  return bars(anyDay.map((event) => selection.datesOf(event)), {
    chosen: state,
    stateFor: (from, to) => refiltered(state, { from, to }),
    noun: "event",
    caption: byReport ? "Events by the days of their reports" : "Events by the day that they happened",
  });
}

// An event's own view is not filtered, so there only the search shows.
export function drawFilters(selection, isFiltered) {
  const { state, story } = selection, values = { ...state, story: story?.name }, kinds = state.kind?.split(",") ?? [];
  if (typedIn !== byId("q")) clearTimeout(timer);
  for (const field of FIELDS.map(byId)) {
    if (field !== typedIn && field.value !== (values[field.id] ?? "")) field.value = values[field.id] ?? "";
  }
  // A closed menu cuts a long name off, and should show its start.
  for (const menu of ["outlet", "story"].map(byId)) alignedAs(menu.selectedOptions[0]?.text ?? "", menu);
  for (const box of byId("kinds").querySelectorAll("input")) box.checked = kinds.includes(box.value);
  byId("kinds").firstElementChild.textContent = kinds.join(", ") || "All kinds";
  byId("filters").hidden = !isFiltered;
  for (const [id, draw] of Object.entries({ timeline: chart, chips, offers, problem: reversal })) fill(byId(id), isFiltered && draw(selection));
}
