// The map: the world on a canvas, and over it a button for each pin.
import { current, go, link, refiltered } from "./address.js";
import { about, button, byId, element, fill, oneTabStop } from "./dom.js";
import { eventsFound } from "./download.js";
import { listenForGestures } from "./gestures.js";
import { PRECISIONS, pinsAt, sitesOf } from "./pins.js";
import { tollsOf } from "./rows.js";
import { eventTable, sorted } from "./table.js";
import { count, number } from "./wording.js";
import { kilometresInPixel, onScreen, paintWorld } from "./world.js";
import { isolatedPlace, isolatedString } from "./writing.js";

// A scale is the pixels around the world. The closest shows about 30 km in 500 pixels.
const CLOSEST = 600_000, FIRST_SCALE = { town: 90_000, region: 9000, country: 3000 };
const BESIDE = 70, ABOVE = 30, RULER = 110; // pixels. The pins keep clear of the buttons.
const SETTLED = 300; // milliseconds after a move, before the address notes it

const clamped = (value, least, most) => Math.max(least, Math.min(most, value));

function viewAround(sites, { width, height }, closest) {
  const [xs, ys] = [0, 1].map((axis) => sites.map(({ point }) => point[axis]).sort((a, b) => a - b));
  const scale = Math.min(closest, (width - 2 * BESIDE) / (xs.at(-1) - xs[0]), (height - 2 * ABOVE) / (ys.at(-1) - ys[0]));
  return { x: (xs[0] + xs.at(-1)) / 2, y: (ys[0] + ys.at(-1)) / 2, scale };
}

function viewInAddress() {
  const [x, y, scale] = (current().map ?? "").split(",").map(Number);
  return [x, y, scale].every(Number.isFinite) ? { x, y, scale } : null;
}

class EventMap {
  #view = {};
  #layout = {};
  #timer;
  #canvas = element("canvas", {});
  #pins = element("div.pins", {});
  #ruler = element("span.ruler", {});

  // `choose` is called with the id of a site whose pin is pressed, and the view for the address.
  constructor(sites, choose) {
    Object.assign(this, { sites, choose });
    const tools = [
      button("+", () => this.zoom(2), { ariaLabel: "Zoom in" }),
      button("−", () => this.zoom(0.5), { ariaLabel: "Zoom out" }),
      button("Fit", () => this.#move(this.#wholeView()), { ariaLabel: "Fit all pins" }),
    ];
    const properties = { id: "map", tabIndex: 0, role: "group", ariaLabel: "Map. The arrow keys move it, and plus and minus zoom." };
    this.frame = element("div.map", properties, this.#canvas, this.#pins, element("div.tools", {}, tools), this.#ruler);
    listenForGestures(this.frame, { pan: this.pan.bind(this), zoom: this.zoom.bind(this) });
  }

  // The map knows its size only once it is in the page.
  start() {
    const measure = () => Object.assign(this.#view, { width: this.frame.clientWidth, height: this.frame.clientHeight });
    measure();
    this.#show(viewInAddress() ?? this.#wholeView());
    const observer = new ResizeObserver(() => {
      if (!this.frame.isConnected) observer.disconnect();
      else if (this.frame.clientWidth !== this.#view.width || this.frame.clientHeight !== this.#view.height) this.#show(measure());
    });
    observer.observe(this.frame);
  }

  pan(right, down) {
    const { x, y, scale } = this.#view;
    this.#move({ x: x - right / scale, y: y - down / scale, scale });
  }

  zoom(factor, [left, top] = [this.#view.width / 2, this.#view.height / 2]) {
    const { x, y, scale, width, height } = this.#view, next = this.#allowed(scale * factor), shift = 1 / scale - 1 / next;
    this.#move({ x: x + (left - width / 2) * shift, y: y + (top - height / 2) * shift, scale: next });
  }

  #allowed(scale) {
    return clamped(scale, Math.min(this.#view.width - 2 * BESIDE, 700), CLOSEST);
  }

  #wholeView() {
    return viewAround(this.sites, this.#view, FIRST_SCALE[this.sites.at(-1).precision]);
  }

  get #address() {
    const { x, y, scale } = this.#view;
    return `${x.toFixed(7)},${y.toFixed(7)},${Math.round(scale)}`;
  }

  #move(view) {
    this.#show(view);
    clearTimeout(this.#timer);
    const note = () => this.frame.isConnected && go({ ...current(), map: this.#address }, { replace: true, quiet: true });
    this.#timer = setTimeout(note, SETTLED);
  }

  #show({ x, y, scale }) {
    const view = Object.assign(this.#view, { x: clamped(x, 0, 1), y: clamped(y, 0, 1), scale: this.#allowed(scale) });
    if (this.#layout.scale !== view.scale) this.#layout = { scale: view.scale, pins: pinsAt(this.sites, view.scale, view.scale < CLOSEST) };
    const pins = this.#layout.pins.map((pin) => {
      const [left, top] = onScreen(pin.point, view), name = pin.sites.length === 1 && isolatedString(pin.sites[0].name.split(", ")[0]);
      return { ...pin, x: left, y: top, name, radius: Math.min(17, 12 + 2 * Math.log10(pin.size)) };
    }).filter((pin) => pin.x > 0 && pin.y > 0 && pin.x < view.width && pin.y < view.height);
    paintWorld(this.#canvas, view, pins);
    const focused = this.#pins.contains(document.activeElement) && document.activeElement.id;
    const buttons = pins.map((pin) => this.#button(pin));
    oneTabStop(buttons);
    fill(this.#pins, buttons);
    if (focused) (byId(focused) ?? this.frame).focus({ preventScroll: true });
    const longest = RULER * kilometresInPixel(view), power = 10 ** Math.floor(Math.log10(longest));
    const length = power * [5, 2, 1].find((digit) => digit * power <= longest);
    Object.assign(this.#ruler, { textContent: `${number(length)} km`, style: `width: ${(RULER * length) / longest}px` });
  }

  #button({ x, y, radius, size, sites, precision }) {
    const [{ id, name }] = sites, others = sites.length > 1 ? ` and ${count(sites.length - 1, "other place")}` : "";
    const figures = [count(size, "event"), ...tollsOf(sites.flatMap((site) => site.events))].join(", ");
    const vague = sites.filter((site) => site.precision !== "town").flatMap((site) => site.events).length;
    const isMixed = vague > 0 && vague < size, caveat = isMixed ? `. Known only by region or country: ${number(vague)}` : "";
    const title = `${precision === "town" ? "" : "Somewhere in "}${isolatedPlace(name)}${others}: ${figures}${caveat}`;
    const closer = () => {
      const view = viewAround(sites, this.#view, CLOSEST);
      this.#move({ ...view, scale: Math.max(view.scale, 2 * this.#view.scale) });
    };
    return button(size < 1000 ? `${size}` : `${Math.floor(size / 1000)}k`, others ? closer : () => this.choose(id, this.#address), {
      id: `pin-${id}`,
      className: `pin ${precision}${others ? " several" : ""}${isMixed ? " mixed" : ""}`,
      title,
      ariaLabel: title,
      ariaCurrent: sites.some((site) => site.id === current().pin) ? "true" : null,
      style: `left: ${x}px; top: ${y}px; --size: ${2 * radius}px`,
    });
  }
}

// Returns the map's `body`, and `start`, which draws it once that is in the page.
export function eventMap(events, choose) {
  const sites = sitesOf(events);
  if (!sites.length) return {};
  const map = new EventMap(sites, choose), sizes = {};
  for (const { precision, events: some } of sites) sizes[precision] = (sizes[precision] ?? 0) + some.length;
  const keys = Object.entries(sizes).map(([precision, size]) => (
    element("span", {}, element(`span.pin.${precision}`, {}), PRECISIONS[precision], events.length > 1 && `: ${number(size)}`)
  ));
  const key = (classes, text) => element("span", {}, element(`span.pin.${classes}`, {}), text);
  const shared = [
    sites.length > 1 && key("town.several", "Several places: press to zoom in"),
    sizes.town && keys.length > 1 && key("town.several.mixed", "Not all exact"),
  ];
  return { body: [map.frame, element("p.legend.about", {}, keys, shared)], start: () => map.start() };
}

export function mapView(selection) {
  const { state, anyPin } = selection, events = sorted(selection.events, selection);
  const { body, start } = eventMap(anyPin, (pin, map) => go(refiltered(state, { pin: pin === state.pin ? null : pin, map })));
  const unpinned = anyPin.filter((event) => !event.pin).length;
  const others = link(refiltered(state, { view: "events", only: "unpinned", pin: null }), `${count(unpinned, "event")} with no pin`);
  if (body && unpinned) body.at(-1).append(state.only ? others.textContent : others);
  const title = element("h2.unseen", { tabIndex: -1 }, "Map");
  const map = body ?? about("None of these events has a place that could be pinned.");
  return { title: "Map", ...eventsFound(events, selection), body: [title, map, eventTable(events, selection)], start };
}
