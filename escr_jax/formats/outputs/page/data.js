// The articles, stories and events that report_data.py put in the page.
import { byId } from "./dom.js";
import { ascending } from "./wording.js";

// Returns a function that gives the value, which is made only when it is first needed.
export function lazy(make) {
  let made;
  return () => (made ??= [make()])[0];
}

export const stored = (name) => JSON.parse(byId(`stored-${name}`).textContent);

const data = stored("data");
const texts = lazy(() => stored("texts")), details = lazy(() => stored("details"));
const { compare } = new Intl.Collator("en");

export const alphabetical = compare;
export const totals = data.totals;
export const skipped = data.skipped;
export const limits = data.limits;
export const isStore = data.scope !== "run";
export const isAddition = data.scope === "addition";
export const COLUMNS = data.columns;
export const TOLLS = data.tolls;
export const outlets = data.outlets.sort(compare);

// A store's story is named by its key, which its next report has too.
export const stories = new Map(data.stories.map(([id, title, key, formerKeys]) => (
  [id, { id, title, name: key ?? `${id}`, formerKeys, articles: [] }]
)));
export const storyNamed = (name) =>
  [...stories.values()].find((story) => story.name === name || story.formerKeys.includes(name));

export const articles = data.articles.map(([id, textNumber, title, date, source, url, story, mainEvent, language]) => {
  const article = { id, textNumber, title, date, source, url, story: stories.get(story), mainEvent, language, events: [] };
  article.story?.articles.push(article);
  return article;
});

// Null where the page leaves the article's text out.
export const textOf = ({ textNumber }) => (textNumber === null ? null : texts()[textNumber]);
export const sentenceOf = ({ article, from, to }) => textOf(article)?.slice(from, to) ?? "";

export const distinct = (items) => [...new Set(items)].filter((item) => (item ?? null) !== null);
export const outletsOf = (some) => distinct(some.map((article) => article.source));
export const daysOf = (some) => distinct(some.map((article) => article.date)).sort(ascending);

// Returns the language that all these articles are in, or null.
export function languageOf(some) {
  const language = some[0]?.language ?? null;
  return some.every((article) => article.language === language) ? language : null;
}

export const listed = (cell) => (cell ? cell.split("; ") : []);

// An event has each column of the events file as a property, and its articles.
class Event {
  #details;
  #areas;

  constructor([cells, positions, gained], rank) {
    this.cells = cells;
    this.rank = rank;
    this.gained = gained; // articles, in a store's latest addition
    this.articles = positions.map((n) => articles[n]);
    for (const article of this.articles) article.events.push(this);
  }

  // The names of its country, region and town, each with the areas around it, or "" if not known.
  get areas() {
    if (this.#areas) return this.#areas;
    const { place, region, country, precision } = this;
    const isTown = place && (precision === "town" || (place !== region && place !== country));
    const named = (...names) => (names[0] ? names.filter(Boolean).join(", ") : "");
    return (this.#areas = { country: named(country), region: named(region, country), town: named(isTown && place, region, country) });
  }

  // The language of its sentence and title. An analyst may have written the title in any.
  get language() {
    return listed(this.corrected).includes("title") ? null : languageOf(this.articles);
  }

  get pin() {
    return this.latitude === null || this.longitude === null ? null : `${this.latitude},${this.longitude},${this.precision}`;
  }

  // Its mentions, its figures, and for each fact the mentions that gave it.
  get details() {
    if (this.#details) return this.#details;
    const [spans, numbers, given] = details()[this.rank];
    const span = ([n, start, end, from, to]) => ({ article: articles[n], start, end, from, to });
    const mentions = spans.map(span);
    const figures = numbers.map(([kind, value, text, at]) => ({ kind, value, text, ...span(at) }));
    const [title, sentence, date, place, actors, victims] = given.map((some) => some.map((n) => mentions[n]));
    return (this.#details = { mentions, figures, evidence: { title, sentence, date, place, actors, victims } });
  }
}
COLUMNS.forEach((name, n) => Object.defineProperty(Event.prototype, name, { get() { return this.cells[n]; } }));

const rows = stored("rows").map((row, rank) => new Event(row, rank));

export const events = rows.filter((event) => event.verdict !== "reject");
export const rejected = rows.filter((event) => event.verdict === "reject");
export const reportDays = daysOf(articles);
export const reportedTolls = TOLLS.filter((toll) => rows.some((event) => event[toll] !== null));

const keyed = lazy(() => new Map([
  ...rows.flatMap((event) => listed(event.former_keys).map((key) => [key, event])),
  ...rows.map((event) => [event.key, event]),
]));
export const eventByKey = (key) => keyed().get(key);

// Pairs of likely duplicates. The second can be an event of the store that this report lacks.
export const duplicates = lazy(() => {
  const pairs = new Map();
  for (const [n, key, title, date, place] of data.duplicates) {
    const name = [rows[n].key, key].sort().join();
    if (!pairs.has(name)) pairs.set(name, [rows[n], eventByKey(key) ?? { key, title, date, place, isAbsent: true }]);
  }
  return [...pairs.values()];
});

// In a store's latest addition.
export const isNew = ({ change }) => change === "new";
export const hasGrown = (event) => !isNew(event) && event.gained > 0;

// Null where no event reports the toll.
export function sumOf(some, toll) {
  let sum = null;
  for (const event of some) if (event[toll] !== null) sum += event[toll];
  return sum;
}

export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
