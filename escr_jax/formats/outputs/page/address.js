// All that the page shows follows from its address, so Back, reload and a pasted link work.
import { element } from "./dom.js";
import { isDay } from "./wording.js";

export const FILTERS = ["q", "words", "from", "to", "outlet", "story"];
const listeners = [];

// Any key that the address lacks is undefined.
export function current() {
  const state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  for (const end of ["from", "to"]) if (!isDay(state[end])) delete state[end];
  return state;
}

export function addressOf(state) {
  const given = Object.entries(state).filter(([, value]) => (value ?? "") !== "");
  return `#${new URLSearchParams(given.sort())}`;
}

export const only = (state, keys) => Object.fromEntries(keys.map((key) => [key, state[key]]));

// The same view with other filters, from its start.
export const refiltered = (state, changes) => ({ ...state, shown: null, ...changes });

// A quiet change is one that the page already shows.
export function go(state, { replace = false, quiet = false } = {}) {
  const address = addressOf(state);
  if (replace || address === addressOf(current())) history.replaceState(history.state, "", address);
  else history.pushState({ hasBack: true }, "", address);
  for (const listener of listeners) listener({ fresh: true, quiet });
}

export function link(state, ...children) {
  const node = element("a", { href: addressOf(state) }, ...children);
  node.onclick = (click) => {
    if (click.ctrlKey || click.metaKey || click.shiftKey) return;
    click.preventDefault();
    go(state);
  };
  return node;
}

export function onChange(listener) {
  listeners.push(listener);
  addEventListener("popstate", () => listener({}));
}
