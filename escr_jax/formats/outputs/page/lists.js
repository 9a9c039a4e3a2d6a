// All events, and all stories.
import { go, refiltered } from "./address.js";
import { articlesOf, daysOf, outletsOf, stories } from "./data.js";
import { about, element } from "./dom.js";
import { EVENT_COLUMNS, STORY_COLUMNS, downloadButton } from "./download.js";
import { coverage, eventRow, paged, reported, storyLink } from "./rows.js";
import { KINDS, SORTS, kindOf, sortOf } from "./selection.js";
import { count } from "./wording.js";

function choice(label, key, options, chosen, state) {
  const nodes = Object.entries(options).map(([value, [text]]) => element("option", { value }, text));
  const select = element("select", { id: key }, nodes);
  select.value = chosen;
  select.onchange = () => go(refiltered(state, { [key]: select.value }));
  return element("label", {}, label, select);
}

export function eventList(selection) {
  const { state } = selection, [kind, sort] = [kindOf(state), sortOf(state)];
  const rows = selection.rows(kind, sort), title = stories[state.story]?.title ?? "Events";
  const choices = [choice("Show", "kind", KINDS, kind, state), choice("Sort by", "sort", SORTS, sort, state)];
  const body = [
    element("h2", { tabIndex: -1 }, title),
    element("div.fields", {}, choices),
    paged(rows, (row) => eventRow(row, selection), state),
  ];
  const download = downloadButton("events.csv", EVENT_COLUMNS, rows);
  return { title, found: count(rows.length, "event"), download, body };
}

export function storyList(selection) {
  const { state, query } = selection, members = stories.map(() => []);
  const passing = query.needles.length
    ? articlesOf(selection.rows("all", "best").flatMap((row) => row.mentions))
    : selection.articles;
  for (const article of passing) members[article.story].push(article);
  const rows = members
    .map((own, id) => ({ story: stories[id], articles: own, outlets: outletsOf(own), days: daysOf(own) }))
    .filter((row) => row.articles.length)
    .sort((a, b) => b.articles.length - a.articles.length);
  const draw = (row) => {
    const heading = element("h3", {}, storyLink(row.story.id, state));
    return element("li.story", {}, heading, about(coverage(row), reported(row)));
  };
  return {
    title: "Stories",
    found: count(rows.length, "story", "stories"),
    download: downloadButton("stories.csv", STORY_COLUMNS, rows),
    body: [element("h2", { tabIndex: -1 }, "Stories"), paged(rows, draw, state)],
  };
}
