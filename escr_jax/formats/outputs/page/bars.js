// Articles by day. A long span shows months or years, and a chosen one opens into its parts.
import { go, link, refiltered } from "./address.js";
import { daysOf } from "./data.js";
import { element } from "./dom.js";
import { DAYS, MONTHS, YEARS, bounds, count, day, daysBetween, monthName, nextDay } from "./wording.js";

const MOST_DAYS = 62, MOST_DAYS_AS_MONTHS = 3 * 366;

function periods(first, last, { from, to }) {
  const isLong = () => daysBetween(first, last) >= MOST_DAYS;
  for (const size of from && to ? [YEARS, MONTHS] : []) {
    const [start, end] = [bounds(from.slice(0, size))[0], bounds(to.slice(0, size))[1]];
    if (isLong() && start <= last && first <= end) {
      [first, last] = [start > first ? start : first, end < last ? end : last];
    }
  }
  const size = !isLong() ? DAYS : daysBetween(first, last) < MOST_DAYS_AS_MONTHS ? MONTHS : YEARS;
  const found = [first.slice(0, size)];
  while (found.at(-1) < last.slice(0, size)) found.push(nextDay(bounds(found.at(-1))[1]).slice(0, size));
  return found;
}

// Under each bar its own name and, where that changes, what it is part of.
function labels(period, before = "") {
  const [year, month] = [period.slice(0, YEARS), monthName(new Date(period))];
  if (period.length === YEARS) return [year];
  if (period.length === MONTHS) return [month, !before.startsWith(year) && year];
  return [`${Number(period.slice(-2))}`, !before.startsWith(period.slice(0, MONTHS)) && month];
}

function bar(period, before, size, most, state, name) {
  const [from, to] = bounds(period), fill = element("span.fill", {});
  fill.style.height = size ? `${Math.max(5, (100 * size) / most)}%` : 0;
  const names = labels(period, before).map((label) => element("span.tick", {}, label));
  const parts = [element("span.well", {}, fill), ...names];
  const title = `${day(period)}: ${count(size, "article")}`;
  if (!size) return element("span.bar", { title }, parts);
  const again = state.from === from && state.to === to;
  const node = link(refiltered(state, again ? { from: null, to: null } : { from, to }), parts);
  Object.assign(node, { className: "bar", id: `${name}-${period}`, title, ariaLabel: title });
  if (state.from <= from && to <= state.to) node.ariaCurrent = "true";
  node.addEventListener("click", (click) => {
    if (!click.shiftKey) return;
    click.preventDefault();
    const ends = [from, to, state.from ?? from, state.to ?? to].sort();
    go(refiltered(state, { from: ends[0], to: ends.at(-1) }));
  });
  return node;
}

// Null where no article has a date. `name` tells the charts of one page apart.
export function bars(articles, state, name) {
  const dates = daysOf(articles);
  if (!dates.length) return null;
  const shown = periods(dates[0], dates.at(-1), state), sizes = new Map(shown.map((p) => [p, 0]));
  for (const { date } of articles) {
    const period = date?.slice(0, shown[0].length);
    if (sizes.has(period)) sizes.set(period, sizes.get(period) + 1);
  }
  const most = Math.max(...sizes.values());
  const nodes = shown.map((p, n) => bar(p, shown[n - 1], sizes.get(p), most, state, name));
  return element("div.bars", { role: "group", ariaLabel: "Articles by date" }, nodes);
}
