// The views that list events or stories.
import { FILTERS } from "./address.js";
import { daysOf, hasGrown, isNew, outletsOf, stories } from "./data.js";
import { about, element, heading, section } from "./dom.js";
import { downloadButton, eventsFound } from "./download.js";
import { articleLink, cards, headline, isolatedHeadline, storyLink, storyTitle } from "./rows.js";
import { eventTable, sorted } from "./table.js";
import { count, day, days, number } from "./wording.js";
import { alignedAs, foreignName, isolated } from "./writing.js";

function storyArticles({ articles }) {
  const draw = (article) => [
    alignedAs(headline(article), element("p", {}, articleLink({ article }, isolatedHeadline(article)))),
    about(isolated(article.source), day(article.date), foreignName(article.language)),
  ];
  return section(`The story's ${count(articles.length, "article")}`, cards(articles, draw, { name: "articles", atOnce: 20 }));
}

export function eventsView(selection) {
  const { story } = selection, events = sorted(selection.events, selection), title = story?.title ?? "Events";
  const top = alignedAs(title, heading(story ? storyTitle(story) : title));
  top.classList.toggle("unseen", !story);
  return { title, ...eventsFound(events, selection), body: [top, eventTable(events, selection), story && storyArticles(story)] };
}

// What a store's latest addition brought. Every event is in one of the lists.
export function changesView(selection) {
  const events = sorted(selection.events, selection), grown = events.filter(hasGrown);
  if (!selection.state.sort) grown.sort((a, b) => b.gained - a.gained);
  const rest = events.filter((event) => !isNew(event) && !hasGrown(event));
  const lists = [["new", "New", events.filter(isNew)], ["grew", "Grew", grown], ["rest", "Linked again, with no new report", rest]];
  const body = lists.filter(([name, , some]) => some.length || name !== "rest").map(([name, title, some]) => {
    const table = eventTable(some, selection, { usualSort: name === "grew" ? "" : undefined, paging: { name, atOnce: 10 } });
    return element("section", { id: `changes-${name}` }, heading(`${title}: ${number(some.length)}`), table);
  });
  return { title: "What changed", ...eventsFound(lists.flatMap(([, , some]) => some), selection), body };
}

// A story is listed if it has an event that passes, or if its title is all that is asked for.
function storyRows(selection) {
  const sizes = new Map();
  if (!FILTERS.some((key) => key !== "q" && selection.state[key])) {
    for (const story of selection.query.needles.length ? selection.query.stories : stories.values()) sizes.set(story, 0);
  }
  for (const event of selection.events) {
    const chosen = event.articles.filter((article) => article.story && selection.isChosen(article));
    for (const story of new Set(chosen.map((article) => article.story))) sizes.set(story, (sizes.get(story) ?? 0) + 1);
  }
  const titled = new Set(selection.query.stories), named = new Set(selection.query.namedStories);
  const weight = (story) => named.has(story) + titled.has(story);
  const rows = [...sizes].map(([story, events]) => ({ story, events }));
  return rows.sort((a, b) => weight(b.story) - weight(a.story) || a.story.id - b.story.id);
}

function storyRecord({ story: { title, articles }, events }) {
  const dates = daysOf(articles);
  return { title, documents: articles.length, sources: outletsOf(articles).length, first_date: dates[0], last_date: dates.at(-1), events };
}

export function storiesView(selection) {
  const rows = storyRows(selection);
  const draw = (row) => {
    const { documents, sources, first_date: first, last_date: last } = storyRecord(row);
    const sizes = [count(row.events, "event"), count(documents, "article"), sources && count(sources, "outlet")];
    const title = storyLink(row.story, { ...selection.state, q: row.events ? selection.state.q : null });
    return [alignedAs(row.story.title, element("h3.story", {}, title)), about(...sizes, first && `reported ${days(first, last)}`)];
  };
  return {
    title: "Stories",
    found: count(rows.length, "story", "stories"),
    download: downloadButton("stories", rows, storyRecord, "story", "stories"),
    body: [element("h2.unseen", { tabIndex: -1 }, "Stories"), cards(rows, draw, { name: "stories" })],
  };
}
