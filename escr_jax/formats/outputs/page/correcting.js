// The controls that correct a store's events: on a row, and in a tray for the selected rows.
import { redraw } from "./address.js";
import { cellOf, downloadCorrections, edit, editedEvents, editsOf, markDuplicate, undo } from "./corrections.js";
import { button, byId, element, fill } from "./dom.js";
import { openEditor } from "./editor.js";
import { count } from "./wording.js";
import { isolatedString } from "./writing.js";

const VERDICTS = { confirm: "Confirm", reject: "Reject" };
const selected = new Set();

// A button's id lets it keep the focus when the page is drawn again.
function action(id, text, work, properties) {
  const onclick = () => {
    work();
    redraw();
  };
  return button(text, onclick, { id, ...properties });
}

// A second press takes the verdict back. `done` is called once the events have been edited.
function actions(events, name, done = () => {}) {
  const verdicts = Object.entries(VERDICTS).map(([verdict, text]) => {
    const isGiven = events.every((event) => cellOf(event, "verdict") === verdict);
    const give = () => {
      for (const event of events) edit(event, { verdict: isGiven ? null : verdict });
      done();
    };
    return action(`${verdict}-${name}`, text, give, { ariaPressed: `${isGiven}` });
  });
  return [verdicts, button("Correct…", () => openEditor(events, done), { id: `correct-${name}` })];
}

export const rowActions = (event) => element("div.actions", {}, actions([event], event.key));

export function duplicateButton(event, original, text) {
  if (event.isAbsent) return null; // Only a row that the page has can be put in the file.
  const isMarked = editsOf(event).duplicate_of === original.key;
  const mark = () => (isMarked ? edit(event, { duplicate_of: null }) : markDuplicate(event, original));
  return action(`merge-${event.key}-${original.key}`, text, mark, { ariaPressed: `${isMarked}` });
}

export const undoButton = (event) => action(`undo-${event.key}`, "Undo", () => undo([event]));

export function discardButton() {
  const events = editedEvents(), question = `Discard the corrections of ${count(events.length, "event")}?`;
  return action("discard", "Discard all", () => confirm(question) && undo(events));
}

export function pendingNote(event) {
  const worded = ([name, value]) => {
    if (name === "duplicate_of") return `duplicate of ${value}`;
    const shown = (cell) => ((cell ?? "") === "" ? "empty" : isolatedString(`${cell}`));
    return name === "verdict" ? value ?? "no verdict" : `${name} ${shown(event[name])} → ${shown(value)}`;
  };
  const parts = Object.entries(editsOf(event)).map(worded);
  return parts.length > 0 && element("p.pending", {}, `To apply: ${parts.join(" · ")}`);
}

export function choiceBox(event) {
  const box = element("input", { type: "checkbox", id: `select-${event.key}`, checked: selected.has(event), ariaLabel: `Select ${event.title}` });
  box.onchange = () => {
    if (box.checked) selected.add(event);
    else selected.delete(event);
    drawTray();
  };
  box.onkeydown = (press) => {
    if (press.key !== "Enter" || !selected.size) return;
    press.preventDefault();
    byId("tray").querySelector("button").focus();
  };
  return element("label", {}, box);
}

function selectionTools() {
  const events = [...selected], [first, second] = events.toSorted((a, b) => a.rank - b.rank);
  const pairs = events.length === 2 ? [[second, first], [first, second]] : [];
  // Rows that stayed selected would get the next correction too.
  const clear = () => {
    selected.clear();
    byId(`select-${events.at(-1).key}`)?.focus({ preventScroll: true });
  };
  const merges = pairs.map(([event, original]) => action(`keep-${original.key}`, `One event: keep ${original.key}`, () => {
    markDuplicate(event, original);
    clear();
  }, { title: isolatedString(original.title) }));
  return element(
    "div.actions",
    { role: "group", ariaLabel: "Selected rows" },
    element("b", {}, `${events.length} selected`),
    actions(events, "selected", clear),
    merges,
    action("unselect", "Clear", clear),
    element("span.about.keys", {}, "Enter on a checkbox comes here."),
  );
}

export function drawTray() {
  const edited = editedEvents().length;
  const file = edited > 0 && element(
    "div.actions",
    {},
    button(`Download ${count(edited, "corrected row")}`, downloadCorrections, { id: "download-corrections", className: "main" }),
    element("span.about", {}, "Then run ", element("code", {}, "escr-store apply --store=STORE corrections.csv")),
  );
  fill(byId("tray"), selected.size > 0 && selectionTools(), file);
  byId("tray").hidden = !byId("tray").childElementCount;
}
