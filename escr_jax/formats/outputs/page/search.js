// Search by words, whatever their case, accents, punctuation and endings.
import { articles, outlets, sentenceOf } from "./data.js";
import { element } from "./dom.js";

const WORD = /[\p{L}\p{M}\p{N}]+(?:[.'’ʼ\u00ad][\p{L}\p{M}\p{N}]+)*/gu;
const PLAIN = { ø: "o", ł: "l", đ: "d", ß: "ss", æ: "ae", œ: "oe", ı: "i" };
const SHORT = 3; // letters, up to which a word must match whole
const USUAL_PHRASE = 2; // articles with "vice president", which then names no outlet

// With a space on each side of every word.
function folded(text) {
  const words = text.normalize("NFKD").toLowerCase()
    .replace(/['’ʼ‘`]s\b|\p{M}|['’ʼ‘`\u00ad]|(?<=\b\w)\.|,(?=\d{3})/gu, "")
    .replace(/[øłđßæœı]/g, (letter) => PLAIN[letter]);
  return ` ${words} `.replace(/[^\p{L}\p{N}]+/gu, " ");
}

function needle(word) {
  const stem = word.replace(/(?<=\p{L}{4})(ing|ed|s)$/u, "");
  return stem.length > SHORT ? ` ${stem}` : ` ${stem} `;
}

// "The Kelm Herald (Online)" and "kelmherald.example" are asked for without their ends.
const names = outlets.map((outlet) => {
  const name = /^\S+\.\S+$/.test(outlet) ? outlet.split(".")[0] : outlet.split(/ [(-]/)[0];
  return [outlet, folded(name).replace(/^ the /, " ")];
});

function startsPhrase(text, name) {
  const next = text.slice(text.indexOf(name) + name.length).split(" ")[0];
  const phrase = new RegExp(`\\b${`${name}${next}`.trim().replaceAll(" ", "[ -]")}`, "i");
  return next && articles.filter((article) => phrase.test(article.text)).length >= USUAL_PHRASE;
}

// An outlet's name stands for its reports, unless `words` is set.
export function parseQuery({ q = "", words }) {
  let text = folded(q);
  const named = words ? [] : names.filter(([, name]) => name.trim() && text.includes(name));
  const asked = named.filter(([, name]) => !startsPhrase(text, name));
  for (const [, name] of asked) text = text.replace(` the${name}`, " ").replace(name, " ");
  const needles = text.split(" ").filter(Boolean).map(needle);
  return { needles, outlets: asked.map(([outlet]) => outlet) };
}

function sentenceText(mention) {
  const known = (mention.article.folded ??= new Map());
  if (!known.has(mention.from)) known.set(mention.from, folded(sentenceOf(mention)));
  return known.get(mention.from);
}

// The mentions that match, and the share of the words that the event's own description has.
export function matching(event, mentions, needles) {
  event.folded ??= folded([event.title, event.label, event.place, ...event.actors].join(" "));
  const rest = needles.filter((own) => !event.folded.includes(own));
  const found = mentions.filter((m) => rest.every((own) => sentenceText(m).includes(own)));
  return { mentions: found, fit: 1 - rest.length / needles.length };
}

export function marked(text, needles) {
  const parts = [];
  let done = 0;
  for (const { 0: word, index } of needles.length ? text.matchAll(WORD) : []) {
    if (!needles.some((own) => folded(word).includes(own))) continue;
    parts.push(text.slice(done, index), element("mark.match", {}, word));
    done = index + word.length;
  }
  return [...parts, text.slice(done)];
}
