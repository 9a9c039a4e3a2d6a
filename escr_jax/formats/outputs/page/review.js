// A store's events as an analyst checks them: likely duplicates, and the least sure rows first.
import { discardButton, duplicateButton, pendingNote, undoButton } from "./correcting.js";
import { editedEvents } from "./corrections.js";
import { duplicates } from "./data.js";
import { about, element, heading } from "./dom.js";
import { eventsFound } from "./download.js";
import { badges, cards, eventLink, factLine } from "./rows.js";
import { eventTable, sorted } from "./table.js";
import { day, number } from "./wording.js";
import { alignedAs, isolated, passage } from "./writing.js";

export function eventCard(event, state, ...actions) {
  if (event.isAbsent) {
    const facts = about(day(event.date), isolated(event.place), "in the store, but not in this report");
    const title = element("p", {}, isolated(event.title), " ", element("code.about", {}, event.key));
    return element("div", {}, alignedAs(event.title, title), facts, element("div.actions", {}, actions));
  }
  const title = element("p", {}, eventLink(event, state), badges(event), " ", element("code.about", {}, event.key));
  const sentence = passage("blockquote", event.sentence, event.language);
  return element("div", {}, alignedAs(event.title, title), factLine(event), sentence, pendingNote(event), element("div.actions", {}, actions));
}

function pairs({ events, state }) {
  const shown = new Set(events), found = duplicates().filter((pair) => pair.some((event) => shown.has(event)));
  const side = (event, other) => eventCard(event, state, duplicateButton(other, event, "One event: keep this row"));
  const draw = ([first, second]) => element("div.pair", {}, side(first, second), side(second, first));
  return element(
    "section",
    { id: "duplicates" },
    heading(`Likely duplicates: ${number(found.length)}`),
    about("Rows of one kind whose days, places and words are alike. Read both before you make them one."),
    cards(found, draw, { name: "pairs", atOnce: 3 }),
  );
}

function pending(state) {
  const events = editedEvents(), draw = (event) => eventCard(event, state, undoButton(event));
  const list = cards(events, draw, { name: "edited" });
  return events.length > 0 && element("section", { id: "edited" }, heading(`Corrections to apply: ${number(events.length)}`), list, discardButton());
}

export function reviewView(selection) {
  const { state } = selection, inOrder = sorted(selection.events, selection, "sure");
  const events = state.sort ? inOrder : inOrder.sort((a, b) => Boolean(a.verdict) - Boolean(b.verdict));
  const table = eventTable(events, selection, { usualSort: "sure", isReview: true, paging: { name: "shown", atOnce: 20 } });
  const body = [
    about("What you correct here waits in a file for escr-store apply. The rows and totals change in the store's next report."),
    pairs(selection),
    element("section", {}, heading(state.sort ? "Events" : "Least sure first"), table),
    pending(state),
  ];
  return { title: "Review", ...eventsFound(events, selection), body };
}
