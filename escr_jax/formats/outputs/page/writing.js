// Users' text in any script: which way it runs, how it is kept apart, and where a mark may cut it.
import { between, element } from "./dom.js";

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]|[\ud802\ud803\ud83a\ud83b]/;
const TURNING_CONTROL = /[\u200f\u202b\u202e\u2067]/;
const WORD = /\p{L}[\p{L}\p{M}]*/gu;
const ATTACHED = /[\p{M}\u200c\u200d]/u;
// The letters of Arabic and its neighbours join, and those of India's scripts fuse into clusters.
const CONNECTED = /(?=[\p{L}\p{M}])[\u0600-\u0dff\ufb50-\ufdff\ufe70-\ufefc]|[\u200c\u200d]/u;
const LANGUAGE_NAMES = new Intl.DisplayNames("en", { type: "language" });

// Most words decide. A browser goes by the first letter, and so turns "BBC: <Arabic>" around.
export function directionOf(text) {
  if (!RIGHT_TO_LEFT.test(text)) return "ltr";
  const words = text.match(WORD) ?? [], rightToLeft = words.filter((word) => RIGHT_TO_LEFT.test(word));
  return rightToLeft.length > 0 && 2 * rightToLeft.length >= words.length ? "rtl" : "ltr";
}

const mayReorder = (text) => RIGHT_TO_LEFT.test(text) || TURNING_CONTROL.test(text);

const isForeign = (language) => Boolean(language) && language !== "en";

// Returns the name of a language other than English, or else false.
export const foreignName = (language) => isForeign(language) && LANGUAGE_NAMES.of(language);

// Returns a text that cannot reorder its neighbours in a line. `shown` is the text with its marks.
export function isolated(text, language, shown = text) {
  if (!text || !(mayReorder(text) || isForeign(language))) return shown;
  return element("bdi", { dir: directionOf(text), ...(language && { lang: language }) }, shown);
}

// Returns a list such as "town, region, country" with each name isolated, so that their order holds.
export const isolatedNames = (text, separator) =>
  text && between(separator, text.split(separator).map((name) => isolated(name)));

// This is `isolated` for a plain string, such as a tooltip, which can hold no element.
export function isolatedString(text) {
  if (!mayReorder(text)) return text;
  return `${directionOf(text) === "rtl" ? "\u2067" : "\u2066"}${text}\u2069`;
}

export const isolatedPlace = (name) => name.split(", ").map(isolatedString).join(", ");

// Returns the block, which now starts at the side where `text` starts.
export const alignedAs = (text, block) => Object.assign(block, { dir: directionOf(text) });

// Returns a block that holds only this text.
export const passage = (tag, text, language, shown = text) => alignedAs(text, element(tag, {}, isolated(text, language, shown)));

// Returns the stretches of whole paragraphs that run one way. A line with no letter follows the last.
export function stretchesOf(text) {
  if (!RIGHT_TO_LEFT.test(text)) return [{ start: 0, end: text.length, dir: "ltr" }];
  const stretches = [];
  for (const { 0: line, index: start } of text.matchAll(/[^\n]*\n|[^\n]+/g)) {
    const last = stretches.at(-1), end = start + line.length;
    const dir = /\p{L}/u.test(line) ? directionOf(line) : last?.dir ?? directionOf(text);
    if (last?.dir === dir) last.end = end;
    else stretches.push({ start, end, dir });
  }
  return stretches;
}

// Returns a span that is wide enough to be marked: it cuts off no accent, and no connected letter.
export function widened(text, start, end) {
  const isCut = (at) => at > 0 && at < text.length
    && (ATTACHED.test(text[at]) || (CONNECTED.test(text[at - 1]) && CONNECTED.test(text[at])));
  while (isCut(start)) start--;
  while (isCut(end)) end++;
  return [start, end];
}
