"use strict";
const STORIES_AT_ONCE = 20, EVENTS_AT_FIRST = 5, MORE = 50, BARS = 60, DAY = 864e5;
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const articles = data.documents.map(([id, text, title, date, source, url]) => (
  { id, text: data.texts[text], title, date, source, url, mentions: [] }
));
const events = data.events.map(([id, story, label, sentence, documents, distinct, sources, size, first, last, rows]) => {
  const event = { id, story, label, sentence, documents, distinct, sources, size, first, last };
  event.mentions = rows.map(([n, start, end, from, to]) => {
    const mention = { event, article: articles[n], start, end, from, to };
    articles[n].mentions.push(mention);
    return mention;
  });
  return event;
});
const days = articles.filter((a) => a.date).map((a) => Date.parse(a.date) / DAY).sort((a, b) => a - b);
const firstDay = days[0], allDays = days.at(-1) - firstDay + 1;
let period = null; // [first date, last date], from a click on the timeline

// Strings become text nodes, so nothing that a user wrote is ever parsed as markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}
const count = (n, noun, plural = noun + "s") => `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
const joined = (...parts) => parts.filter(Boolean).join(" · ");
const dates = (first, last) => (first === last ? first : `${first} to ${last}`);
const dateOf = (day) => new Date(day * DAY).toISOString().slice(0, 10);
const sentenceOf = (m) => m.article.text.slice(m.from, m.to);
const flat = (text) => text.replace(/\s+/g, " ");

function highlighted({ article: { text }, start, end, from, to }) {
  return [text.slice(from, start), element("mark", {}, text.slice(start, end)), text.slice(end, to)];
}

function typicalMention(event) {
  const inSentence = event.mentions.filter((m) => !event.sentence || flat(sentenceOf(m)) === event.sentence);
  const named = (m) => flat(m.article.text.slice(m.start, m.end)).toLowerCase() === event.label.toLowerCase();
  return inSentence.find(named) || inSentence[0] || event.mentions[0];
}

// Draws the first few items, and a button for more.
function paged(parent, items, draw, few, more, noun, plural) {
  parent.append(...items.slice(0, few).map(draw));
  const rest = items.slice(few);
  if (!rest.length) return;
  const button = element("button", { className: "more" }, `Show more (${count(rest.length, noun, plural)} left)`);
  button.onclick = () => {
    button.remove();
    paged(parent, rest, draw, more, more, noun, plural);
  };
  parent.append(button);
}

function drawMention(mention) {
  const { title, id, source, date } = mention.article;
  const about = element("span", { className: "about" }, joined(title || id, source, date));
  return element("button", { className: "mention", onclick: () => openArticle(mention) }, ...highlighted(mention), about);
}

function drawEvent(event) {
  const copies = event.documents - event.distinct;
  const size = count(event.documents, "article") + (copies ? ` (${count(copies, "copy", "copies")})` : "");
  const about = element("span", { className: "about" }, element("span", {}, joined(size, event.sources && count(event.sources, "source"))));
  if (event.first) {
    const [first, last] = [event.first, event.last].map((date) => Date.parse(date) / DAY - firstDay);
    const span = element("span", {});
    span.style.marginLeft = `min(${Math.max(0, (100 * first) / allDays)}%, 100% - 4px)`;
    span.style.width = `${Math.min(100, (100 * (last - first + 1)) / allDays)}%`;
    about.append(element("span", {}, dates(event.first, event.last)), element("span", { className: "track" }, span));
  }
  const label = element("span", { className: "label" }, event.label);
  const summary = element("summary", {}, label, element("span", {}, ...highlighted(typicalMention(event))), about);
  const mentions = element("div", { className: "mentions" });
  const node = element("details", { className: "event" }, summary, mentions);
  node.ontoggle = () => mentions.firstChild || paged(mentions, event.mentions, drawMention, MORE, MORE, "mention");
  return node;
}

function drawStory(own) {
  const lead = typicalMention(own[0]), title = lead.article.title || flat(sentenceOf(lead));
  const known = own.flatMap((event) => (event.first ? [event.first, event.last] : [])).sort();
  const about = joined(count(data.storySizes[own[0].story], "article"), count(own.length, "event"), dates(known[0], known.at(-1)));
  const heading = element("h2", {}, title.length > 140 ? title.slice(0, 140) + "…" : title);
  const node = element("section", { className: "story" }, heading, element("p", { className: "about" }, about));
  paged(node, own, drawEvent, EVENTS_AT_FIRST, MORE, "event");
  return node;
}

function draw(shown, note) {
  const stories = new Map();
  for (const event of shown) stories.get(event.story)?.push(event) || stories.set(event.story, [event]);
  const ordered = [...stories.values()].sort((a, b) => a[0].story - b[0].story);
  const back = element("button", { onclick: reset }, "Show all");
  const found = `${count(shown.length, "event")} in ${count(ordered.length, "story", "stories")} ${note}. `;
  byId("found").replaceChildren(...(note ? [found, back] : []));
  byId("stories").replaceChildren();
  paged(byId("stories"), ordered, drawStory, STORIES_AT_ONCE, STORIES_AT_ONCE, "story", "stories");
}

function searchText(event) {
  const parts = event.mentions.flatMap((m) => [sentenceOf(m), m.article.title, m.article.source]);
  return (event.searchText ??= [...new Set(parts)].join(" ").toLowerCase());
}

function filter() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const inPeriod = ({ article: { date } }) => date && period[0] <= date && date <= period[1];
  const matches = (event) => words.every((word) => (event.searchText ?? searchText(event)).includes(word));
  const shown = events.filter((event) => (!period || event.mentions.some(inPeriod)) && matches(event));
  draw(shown, [words.length && "match the search", period && `(${dates(...period)})`].filter(Boolean).join(" "));
  for (const bar of document.querySelectorAll(".bars button")) bar.setAttribute("aria-pressed", bar.period === period);
}

function reset() {
  byId("search").value = "";
  period = null;
  filter();
}

function showEvent(event) {
  byId("article").close();
  draw([event], "chosen");
  document.querySelector(".event").open = true;
  scrollTo(0, 0);
}

function openArticle(chosen) {
  const { id, text, title, date, source, url, mentions } = chosen.article;
  byId("article-title").textContent = title || `Article ${id}`;
  const link = /^https?:\/\//i.test(url) ? element("a", { href: url, target: "_blank", rel: "noreferrer" }, url) : url;
  byId("article-about").replaceChildren(joined(`id ${id}`, source, date, url && " "), link || "");
  const body = byId("article-text");
  body.replaceChildren();
  let done = 0;
  for (const { event, start, end } of mentions.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (end <= done) continue; // inside the mark before it
    const mark = element("mark", { onclick: () => showEvent(event) }, text.slice(Math.max(start, done), end));
    mark.title = `${event.label}: ${count(event.documents, "article")}`;
    mark.classList.toggle("alone", event.documents === 1);
    mark.classList.toggle("chosen", event === chosen.event);
    body.append(text.slice(done, start), mark);
    done = end;
  }
  body.append(text.slice(done));
  byId("article").showModal();
  body.querySelector(".chosen")?.scrollIntoView({ block: "nearest" });
}

function drawTimeline() {
  const width = Math.ceil(allDays / BARS), heights = new Array(Math.ceil(allDays / width)).fill(0);
  for (const day of days) heights[Math.floor((day - firstDay) / width)]++;
  const bars = heights.map((height, n) => {
    const own = [dateOf(firstDay + n * width), dateOf(firstDay + (n + 1) * width - 1)], fill = element("span", {});
    fill.style.height = height ? `${Math.max(6, (100 * height) / Math.max(...heights))}%` : 0;
    const onclick = () => {
      period = period === own ? null : own;
      filter();
    };
    const title = `${dates(...own)}: ${count(height, "article")}`;
    return element("button", { title, ariaLabel: title, period: own, disabled: !height, onclick }, fill);
  });
  const labels = [dateOf(firstDay), "articles by date: click a bar", dateOf(days.at(-1))];
  const axis = element("div", { className: "axis about" }, ...labels.map((label) => element("span", {}, label)));
  byId("timeline").append(element("div", { className: "bars" }, ...bars), axis);
  byId("timeline").hidden = false;
}

function drawHeader({ documents, eventless, events: all, mentions, skipped }) {
  const stories = count(Object.keys(data.storySizes).length, "story", "stories");
  const none = eventless && `${count(eventless, "article")} with no event`;
  byId("summary").textContent = joined(count(documents, "article"), stories, count(all, "event"), count(mentions, "mention"), none);
  const lost = mentions - events.reduce((sum, event) => sum + event.mentions.length, 0);
  byId("left-out").hidden = !lost;
  const parts = [[documents - eventless - articles.length, "article"], [all - events.length, "event"], [lost, "mention"]];
  const what = new Intl.ListFormat("en-GB").format(parts.filter(([n]) => n).map((part) => count(...part)));
  byId("left-out").textContent = `To stay quick, this page leaves out ${what}, the smallest events first. The JSON and CSV outputs have them all.`;
  byId("skipped").hidden = !skipped;
  const listed = skipped > data.skipped.length ? ` (the first ${data.skipped.length} are listed)` : "";
  byId("skipped").firstChild.textContent = `${skipped.toLocaleString("en")} skipped${listed}`;
  byId("skipped").lastChild.append(...data.skipped.map(([id, reason]) => element("li", {}, `${id}: ${reason}`)));
}

drawHeader(data.totals);
if (days.length) drawTimeline();
byId("search").oninput = filter;
filter();
