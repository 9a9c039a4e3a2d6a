// The form in which an analyst corrects the facts of one event, or of several at once.
import { onChange, redraw } from "./address.js";
import { cellOf, edit, markDuplicate } from "./corrections.js";
import { TOLLS, eventByKey, limits } from "./data.js";
import { byId, element, fill, option } from "./dom.js";
import { withPlainDigits } from "./folding.js";
import { capital, count, isDay } from "./wording.js";
import { alignedAs } from "./writing.js";

const dialog = byId("editor"), form = dialog.querySelector("form");
const DEGREES = { latitude: 90, longitude: 180 };
const LABELS = { actors: "Who did it (names parted by ;)", victims: "To whom (names parted by ;)", duplicate_of: "Duplicate of (a key)" };
const LONG = ["title", "actors", "victims", "duplicate_of"];
const NAMES = ["title", "kind", "status", "date", "place", "region", "country", "latitude", "longitude", "precision", ...TOLLS, "actors", "victims", "duplicate_of"];

const choicesOf = (name) => ({ kind: limits.kinds, status: ["happened", "planned"], precision: ["", "town", "region", "country"] })[name];

// Returns what is wrong with a typed cell, or "".
function fault(name, text, events) {
  if (!text) return "";
  if (name === "date" && !["", "-01", "-01-01"].some((rest) => isDay(text + rest))) return "Write a real date as 2024-03-31, 2024-03 or 2024.";
  if (TOLLS.includes(name) && !/^\d{1,10}$/.test(text)) return "Give a whole number, or leave it empty if it was not reported.";
  if (name in DEGREES && !(/^-?\d+(\.\d+)?$/.test(text) && Math.abs(text) <= DEGREES[name])) {
    return `Give degrees from -${DEGREES[name]} to ${DEGREES[name]}, such as 12.34.`;
  }
  if (name === "title" && [...text].length > limits.title) return `Cut it to ${limits.title} characters.`;
  if (name !== "duplicate_of") return "";
  // The report of an addition or of a period lacks some of the store's events.
  if (!eventByKey(text) && !/^e-[0-9a-f]+$/.test(text)) return "Give the key of the other event, such as e-7f3a9c21d04b.";
  return events.includes(eventByKey(text)) ? "That is this event's own key. Give that of the other one." : "";
}

function field(name, events) {
  const values = new Set(events.map((event) => `${cellOf(event, name) ?? ""}`)), shown = values.size > 1 ? "" : [...values][0];
  const choices = choicesOf(name), properties = { name, id: `edit-${name}` };
  const control = choices
    ? element("select", properties, [...new Set([shown, ...choices])].map((choice) => option(choice, choice)))
    : element("input", { ...properties, autocomplete: "off", inputMode: TOLLS.includes(name) ? "numeric" : "text" });
  if (!choices) control.placeholder = values.size > 1 ? "They differ" : name === "date" ? "YYYY-MM-DD" : "";
  control.value = shown;
  alignedAs(shown, control);
  control.dataset.shown = control.value;
  return element(LONG.includes(name) ? "label.long" : "label", {}, LABELS[name] ?? capital(name), control);
}

// Returns the cells that were edited, or null once the form shows what is wrong with them.
function typedCells(events) {
  const cells = {}, controls = Object.fromEntries(NAMES.map((name) => [name, byId(`edit-${name}`)]));
  for (const [name, control] of Object.entries(controls)) {
    const isNumber = TOLLS.includes(name) || name in DEGREES, isEdited = control.value !== control.dataset.shown;
    const typed = control.value.trim(), text = isNumber || name === "date" ? withPlainDigits(typed) : typed;
    control.setCustomValidity(isEdited ? fault(name, text, events) : "");
    if (isEdited) cells[name] = text && isNumber ? Number(text) : text || null;
  }
  const empty = Object.keys(DEGREES).filter((name) => !controls[name].value.trim());
  if (empty.length === 1) controls[empty[0]].setCustomValidity("A pin needs both latitude and longitude. Fill in both, or empty both.");
  return form.reportValidity() ? cells : null;
}

export function openEditor(events, onSaved) {
  byId("editor-title").textContent = `Correct ${events.length === 1 ? events[0].key : count(events.length, "event")}`;
  fill(byId("editor-fields"), NAMES.map((name) => field(name, events)));
  form.onsubmit = (submission) => {
    submission.preventDefault();
    const cells = typedCells(events);
    if (!cells) return;
    const original = eventByKey(cells.duplicate_of);
    for (const event of events) {
      edit(event, cells);
      if (original) markDuplicate(event, original);
    }
    dialog.close();
    onSaved();
    redraw();
  };
  dialog.showModal();
}

form.oninput = ({ target }) => {
  alignedAs(target.value, target);
  for (const control of form.elements) control.setCustomValidity("");
};
byId("editor-cancel").onclick = () => dialog.close();
onChange(({ travelled }) => travelled && dialog.close());
