// Search by whole words, whatever their case, accents, punctuation and endings.
import { articles, events, lazy, outlets, sentenceOf, stored, stories } from "./data.js";
import { element } from "./dom.js";
import { folded } from "./folding.js";

const WORD = /[\p{L}\p{M}\p{N}]+(?:[.,'’ʼ\u00ad\u066c\u200c-\u200f][\p{L}\p{M}\p{N}]+)*/gu;
const FILLERS = new Set(["a", "an", "the", "and", "of", "in", "on", "at", "to", "for"]);
const IDLE_WORK = 20; // milliseconds at a time

// Arabic attaches "and" or "so", then "with", "as" or "for", and then the article to a word.
const ARABIC_PARTICLES = "[\u0648\u0641]?[\u0628\u0643\u0644]?";
const ARABIC_ARTICLE = "[\u0648\u0641]?(?:[\u0628\u0643]?\u0627\u0644|\u0644\u0644)";
const ARABIC_WORD = new RegExp(`^(${ARABIC_ARTICLE}(?=..))?([\u0621-\u06d3]+)$`);
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const AFTER_APOSTROPHE = /(?<=\p{L}['’ʼ])\p{L}[\p{L}\p{M}]+/gu;
const hasForeignText = articles.some(({ language }) => language && language !== "en");

// Returns the words that a text is found by. Outside English, "l'attaque" has the word "attaque" too.
function searchable(text) {
  const elided = hasForeignText && text.match(AFTER_APOSTROPHE);
  return folded(elided ? `${text} ${elided.join(" ")}` : text);
}

const wordsOf = (text) => folded(text).split(" ").filter(Boolean);

const families = lazy(() => {
  const forms = new Map();
  for (const family of stored("words")) {
    for (const word of family.split(" ")) forms.set(word, forms.has(word) ? `${forms.get(word)} ${family}` : family);
  }
  return forms;
});

// A word that the dictionary lacks, such as a name, may still have a plural.
function formsOf(word) {
  if (families().has(word)) return families().get(word).split(" ");
  const other = word.endsWith("s") ? word.slice(0, -1) : `${word}s`;
  return word.length > 3 && !families().has(other) ? [word, other] : [word];
}

// Returns the pattern of an Arabic word with whatever may be attached before it. A word of two
// letters takes no particle without the article, since that mostly spells another word.
function arabicPattern([, article, stem]) {
  if (stem.length > 2) return `(?:${ARABIC_ARTICLE}|${ARABIC_PARTICLES})${stem}`;
  return `(?:${ARABIC_ARTICLE})${article ? "" : "?"}${stem}`;
}

function patternOf({ word, isStart }) {
  if (UNSPACED.test(word)) return word;
  const arabic = ARABIC_WORD.exec(word);
  const forms = arabic ? [word, arabicPattern(arabic)] : isStart ? [word] : formsOf(word);
  return ` (?:${forms.join("|")})${isStart ? "" : " "}`;
}

// A needle is a pattern that finds one word in folded text. "evacu*" finds all that start so.
function needlesOf(q) {
  const words = q.split(/(?<=\*)/).flatMap((part) => (
    wordsOf(part).map((word, n, all) => ({ word, isStart: n === all.length - 1 && /\S\*$/.test(part) }))
  ));
  const telling = words.filter(({ word, isStart }) => isStart || !FILLERS.has(word));
  return (telling.length ? telling : words).map((word) => new RegExp(patternOf(word)));
}

// "The Kelm Herald (Online)" and "www.kelmherald.example" are asked for without their ends.
const outletNames = lazy(() => outlets.map((outlet) => {
  const name = /^\S+\.\S+$/.test(outlet) ? outlet.replace(/^www\./i, "").split(".")[0] : outlet.split(/ [(-]/)[0];
  return [outlet, folded(name).replace(/^ the /, " ")];
}));

// The outlets that a search names, each with the search that is left without its name.
function namedOutlets(q) {
  const text = folded(q), named = outletNames().filter(([, name]) => name.trim() && text.includes(name));
  return named.map(([outlet, name]) => ({ outlet, rest: text.replace(name, " ").replace(/^ the $/, "").trim() }));
}

// An event's facts, and the passages that speak of it: its sentences and its own articles' headlines.
function searched(event) {
  if (event.searched) return event.searched;
  const { title, label, kind, place, region, country, actors, victims, key } = event;
  const facts = searchable([title, label, kind, place, region, country, actors, victims, key, event.former_keys].join(" ; "));
  const sentences = event.details.mentions.map(sentenceOf);
  const headlines = event.articles.filter((article) => article.mainEvent === event.id).map((article) => article.title);
  const passages = [...new Set([event.sentence, ...sentences, ...headlines])].filter(Boolean).map(searchable);
  return (event.searched = { facts, passages });
}

// Folds the events' text a little at a time, so that the first search need not wait for it.
export function prepareSearch(done = 0) {
  const end = performance.now() + IDLE_WORK;
  while (done < events.length && performance.now() < end) searched(events[done++]);
  if (done < events.length) setTimeout(prepareSearch, 0, done);
}

class Query {
  #fits = new Map();

  constructor(q) {
    this.q = q;
    this.needles = needlesOf(q);
    this.outlets = this.needles.length ? namedOutlets(q) : [];
    const titled = this.needles.length ? [...stories.values()] : [];
    this.stories = titled.filter((story) => this.needles.every((needle) => needle.test((story.searched ??= searchable(story.title)))));
    const text = folded(q);
    this.namedStories = this.stories.filter((story) => folded(story.title) === text);
  }

  // The share of the words that the event's own facts have, or null if it is no hit. The other
  // words must be in one passage. A story's whole title finds all of its events.
  fit(event) {
    if (!this.needles.length) return 0;
    if (!this.#fits.has(event)) {
      const { facts, passages } = searched(event), rest = this.needles.filter((needle) => !needle.test(facts));
      const isHit = !rest.length
        || passages.some((passage) => rest.every((needle) => needle.test(passage)))
        || this.namedStories.some((story) => event.articles.some((article) => article.story === story));
      this.#fits.set(event, isHit ? 1 - rest.length / this.needles.length : null);
    }
    return this.#fits.get(event);
  }

  // The mentions whose sentences have the most of the words come first.
  bestFirst(mentions) {
    if (!this.needles.length) return mentions;
    const hits = (text) => this.needles.filter((needle) => needle.test(text)).length;
    const scored = mentions.map((mention) => [hits(searchable(sentenceOf(mention))), mention]);
    return scored.sort((a, b) => b[0] - a[0]).map(([, mention]) => mention);
  }

  marked(text) {
    const parts = [];
    let done = 0;
    for (const { 0: word, index } of this.needles.length ? text.matchAll(WORD) : []) {
      const plain = searchable(word);
      if (!this.needles.some((needle) => needle.test(plain))) continue;
      parts.push(text.slice(done, index), element("mark.match", {}, word));
      done = index + word.length;
    }
    return [...parts, text.slice(done)];
  }
}

let latest;
export const queryOf = (q = "") => (latest?.q === q ? latest : (latest = new Query(q)));
