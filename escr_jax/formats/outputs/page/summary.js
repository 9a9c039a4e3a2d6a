// What the page holds, and what it leaves out.
import { isAddition, outlets, reportDays, skipped, stories, totals } from "./data.js";
import { between, byId, element, fill } from "./dom.js";
import { count, days, number } from "./wording.js";
import { isolated } from "./writing.js";

function notices() {
  const { textsLeftOut, eventsLeftOut } = totals;
  return [
    isAddition && "This report shows only what one addition changed in the store. Its totals are not those of the whole store.",
    eventsLeftOut && `To stay quick, this page leaves out the ${count(eventsLeftOut, "least important event")}, so its totals are too low. The file of --events has them all.`,
    textsLeftOut && `To stay quick, this page leaves out the text of ${count(textsLeftOut, "article")}. Their events still count, and a search reads their facts, their headlines and one sentence of each.`,
  ].filter(Boolean);
}

export function drawSummary() {
  const sizes = [count(totals.events, "event"), count(totals.articles, "article"), count(stories.size, "story", "stories")];
  const span = reportDays.length && `reported ${days(reportDays[0], reportDays.at(-1))}`;
  if (isAddition) document.querySelector("h1").textContent = "What changed";
  fill(byId("summary"), between(" · ", [...sizes, !isAddition && outlets.length && count(outlets.length, "outlet"), span]));
  fill(byId("notices"), notices().map((text) => element("p.about", {}, text)));
  const listed = totals.skipped > skipped.length ? ` (the first ${skipped.length} are listed)` : "";
  byId("skipped").hidden = !totals.skipped;
  byId("skipped").firstChild.textContent = `${number(totals.skipped)} skipped${listed}`;
  fill(byId("skipped").lastChild, skipped.map(([id, reason]) => element("li", {}, isolated(id), ": ", isolated(reason))));
}
