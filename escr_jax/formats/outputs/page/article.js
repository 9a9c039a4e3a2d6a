// An article over the view, with a link to its event on each mention.
import { current, go, link } from "./address.js";
import { allEvents, articles } from "./data.js";
import { about, byId, element } from "./dom.js";
import { storyLink } from "./rows.js";
import { count, day } from "./wording.js";

const dialog = byId("article");

function markedText({ text, mentions }, at) {
  const parts = [];
  let done = 0;
  for (const { event, start, end } of mentions.sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (end <= done) continue; // inside the mark before it
    const mark = link({ event: event.key }, text.slice(Math.max(start, done), end));
    mark.title = `${event.title} (${count(event.reports, "article")})`;
    mark.classList.toggle("alone", event.reports === 1);
    mark.classList.toggle("chosen", start <= at && at < end);
    parts.push(text.slice(done, start), mark);
    done = end;
  }
  return [...parts, text.slice(done)];
}

export function drawArticle(state) {
  const article = /^\d+$/.test(state.article) && articles[state.article];
  if (!article) return dialog.close();
  allEvents(); // for its marks
  const { id, text, title, date, source, url, story } = article;
  const web = /^https?:\/\//i.test(url) ? element("a", { href: url, target: "_blank", rel: "noreferrer" }, url) : url;
  const parts = text === null ? ["The page leaves this article's text out."] : markedText(article, Number(state.at));
  const body = element("p", { id: "article-text", tabIndex: -1 }, parts);
  byId("article-title").textContent = title || `Article ${id}`;
  byId("article-body").replaceChildren(about(source, day(date), `id ${id}`, web), about("Story", storyLink(story, {})), body);
  if (!dialog.open) dialog.showModal();
  // With the focus in the text and not on Close, Space scrolls.
  const chosen = body.querySelector(".chosen");
  (chosen ?? body).focus({ preventScroll: true });
  dialog.scrollTop = 0;
  chosen?.scrollIntoView({ block: "center" });
}

function close(cause) {
  cause.preventDefault();
  if (history.state?.hasBack) history.back();
  else go({ ...current(), article: null, at: null }, { replace: true });
}

dialog.oncancel = close;
byId("close").onclick = close;
// The dialog has no padding, so only its backdrop is hit directly.
dialog.onclick = (click) => {
  if (click.target === dialog) close(click);
};
