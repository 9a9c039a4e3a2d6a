// What the views are made of: links, an event's facts in a line, a quotation, and a list that grows.
import { current, filtersOf, go, link } from "./address.js";
import { hasGrown, isAddition, languageOf, listed, reportedTolls, sumOf, textOf } from "./data.js";
import { about, button, element } from "./dom.js";
import { count, day, number } from "./wording.js";
import { alignedAs, foreignName, isolated, isolatedNames, widened } from "./writing.js";

// `shown` is the title with its marks.
export const eventLink = (event, state, shown) =>
  link({ ...filtersOf(state), event: event.key }, isolated(event.title, event.language, shown));

export const storyTitle = (story) => isolated(story.title, languageOf(story.articles));

export const storyLink = (story, state = {}) =>
  story && link({ ...filtersOf(state), view: "events", story: story.name }, storyTitle(story));

// The article opens over whatever is shown by then. Its id names it in a store's next report too.
export const articleLink = ({ article, start, end }, ...children) =>
  link(() => ({ ...current(), doc: article.id, at: start === undefined ? null : `${start}-${end}` }), children);

export const headline = ({ title, id }) => title || `Article ${id}`;

export const isolatedHeadline = (article) => isolated(headline(article), article.title && article.language);

export const placeName = ({ areas }) => areas.town || areas.region || areas.country;

// The tolls that any of these events reports, summed.
export function tollsOf(events) {
  const sums = reportedTolls.map((toll) => [sumOf(events, toll), toll]).filter(([sum]) => sum !== null);
  return sums.map(([sum, toll]) => `${number(sum)} ${toll}`);
}

export const factLine = (event) =>
  about(event.kind, day(event.date) ?? "No date", isolatedNames(placeName(event), ", "), ...tollsOf([event]), count(event.documents, "article"));

export function badges(event) {
  const change = hasGrown(event) ? `+${count(event.gained, "article")}` : event.change !== "same" && event.change;
  const texts = [
    event.status === "planned" && "planned",
    isAddition && change,
    event.verdict && `${event.verdict}ed`,
    event.corrected && `corrected: ${listed(event.corrected).join(", ")}`,
  ];
  return texts.filter(Boolean).map((text) => [" ", element("span.badge", {}, text)]);
}

export const quoted = (words, article) =>
  element("blockquote", {}, words, about(isolated(article.source), day(article.date), foreignName(article.language), isolatedHeadline(article)));

export function quote(mention, query) {
  const { article } = mention, text = textOf(article);
  if (text === null) return quoted(articleLink(mention, "The page leaves this article's text out."), article);
  const [start, end] = widened(text, mention.start, mention.end), [from, to] = widened(text, mention.from, mention.to);
  const part = (first, last) => query.marked(text.slice(first, last));
  const sentence = text.slice(from, to), shown = [part(from, start), element("b", {}, part(start, end)), part(end, to)];
  return alignedAs(sentence, quoted(articleLink(mention, isolated(sentence, article.language, shown)), article));
}

// Draws the first items into `list`, and returns a button for more. The address keeps how many are
// shown, under the list's `name`.
export function paged(list, items, draw, { name = "shown", atOnce = 50 } = {}) {
  const more = button("", null, { className: "more" });
  const show = (total) => {
    for (const item of items.slice(list.childElementCount, total)) list.append(draw(item));
    more.textContent = `Show more (${number(items.length - list.childElementCount)} left)`;
    more.hidden = list.childElementCount === items.length;
  };
  more.onclick = () => {
    const before = list.childElementCount;
    show(before + atOnce);
    list.children[before].querySelector("a")?.focus();
    go({ ...current(), [name]: list.childElementCount }, { replace: true, quiet: true });
  };
  show(Math.max(Number(current()[name]) || 0, atOnce));
  return more;
}

export function cards(items, draw, paging) {
  const list = element("ol.cards", {});
  return [list, paged(list, items, (item) => element("li", {}, draw(item)), paging)];
}
