// An article over the view, with a link to its event on each mention.
import { current, go, link } from "./address.js";
import { articles, isAddition, textOf } from "./data.js";
import { about, byId, element, fill } from "./dom.js";
import { headline, storyLink } from "./rows.js";
import { count, day } from "./wording.js";
import { alignedAs, directionOf, foreignName, isolated, isolatedString, stretchesOf, widened } from "./writing.js";

const dialog = byId("article");

function mentionsIn(article) {
  const mentions = article.events.flatMap((event) => (
    event.details.mentions.filter((mention) => mention.article === article).map((mention) => {
      const [start, end] = widened(textOf(article), mention.start, mention.end);
      return { event, start, end };
    })
  ));
  return mentions.sort((a, b) => a.start - b.start || a.end - b.end);
}

// The words from `first` to `last` are those that the user came for: a mention or a figure.
function markedStretch(text, stretch, mentions, [first, last]) {
  const parts = [];
  const piece = (start, end) => {
    const [from, to] = [Math.max(start, first), Math.min(end, last)];
    if (!(from < to)) return text.slice(start, end);
    return [text.slice(start, from), element("mark.chosen", { tabIndex: -1 }, text.slice(from, to)), text.slice(to, end)];
  };
  let done = stretch.start;
  for (const { event, ...mention } of mentions) {
    const [start, end] = [Math.max(mention.start, done), Math.min(mention.end, stretch.end)];
    if (end <= start) continue; // inside the mark before it, or in another stretch
    const mark = link({ event: event.key }, piece(start, end));
    mark.title = `${isolatedString(event.title)} (${count(event.documents, "article")})`;
    mark.classList.toggle("alone", event.distinct_documents === 1);
    parts.push(piece(done, start), mark);
    done = end;
  }
  return [parts, piece(done, stretch.end)];
}

// A paragraph that runs against the rest is not in the article's language, and its own is unknown.
function markedText(article, [first = -1, last = -1]) {
  const text = textOf(article), mentions = mentionsIn(article), chosen = widened(text, first, last), usual = directionOf(text);
  return stretchesOf(text).map((stretch) => {
    const properties = { dir: stretch.dir, lang: (stretch.dir === usual && article.language) || "" };
    return element("span.stretch", properties, markedStretch(text, stretch, mentions, chosen));
  });
}

function contents(article, at) {
  if (!article) return { title: "This report has no such article", parts: isAddition && "It shows only what one addition changed." };
  const { id, date, source, url, story, language } = article;
  const web = /^https?:\/\//i.test(url) ? element("a", { href: url, target: "_blank", rel: "noreferrer", dir: "ltr" }, url) : isolated(url);
  const parts = textOf(article) === null ? "The page leaves this article's text out." : markedText(article, at.split("-").map(Number));
  const facts = about(isolated(source), day(date), foreignName(language), ["id ", isolated(id)], web);
  return { title: headline(article), language, lines: [facts, story && about("Story", storyLink(story))], parts };
}

export function drawArticle({ doc, at = "" }) {
  if (doc === undefined) return dialog.close();
  const { title, language, lines, parts } = contents(articles.find(({ id }) => id === doc), at);
  const body = element("p", { id: "article-text", tabIndex: -1 }, parts);
  fill(alignedAs(title, byId("article-title")), isolated(title, language));
  fill(byId("article-body"), lines, body);
  if (!dialog.open) dialog.showModal();
  // With the focus in the text and not on Close, Space scrolls.
  const chosen = body.querySelector(".chosen");
  (chosen?.closest("a") ?? chosen ?? body).focus({ preventScroll: true });
  dialog.scrollTop = 0;
  chosen?.scrollIntoView({ block: "center" });
}

function close(cause) {
  cause.preventDefault();
  if (history.state?.hasBack) history.back();
  else go({ ...current(), doc: null, at: null }, { replace: true });
}

function isOutside({ target, clientX, clientY }) {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  return target === dialog && (clientX < left || clientX > right || clientY < top || clientY > bottom);
}

// A selection that starts in the text and ends outside is a click on the dialog too.
let beganOutside = false;
dialog.onpointerdown = (down) => {
  beganOutside = isOutside(down);
};
dialog.onclick = (click) => {
  if (beganOutside && isOutside(click)) close(click);
};
dialog.oncancel = close;
byId("close").onclick = close;
