// Draws what the address names.
import { addressOf, current, filtersOf, link, onChange, redraw } from "./address.js";
import { drawArticle } from "./article.js";
import { drawTray } from "./correcting.js";
import { recall } from "./corrections.js";
import { isAddition, isStore } from "./data.js";
import { between, byId, element, fill } from "./dom.js";
import { eventView } from "./event.js";
import { drawFilters, setUpFilters } from "./filters.js";
import { changesView, eventsView, storiesView } from "./lists.js";
import { mapView } from "./map.js";
import { reviewView } from "./review.js";
import { tollsOf } from "./rows.js";
import { Selection } from "./selection.js";
import { returnTo } from "./spots.js";
import { drawSummary } from "./summary.js";
import { totalsView } from "./totals.js";
import { isolatedString } from "./writing.js";

// The page opens on the first of these.
const TABS = {
  ...(isAddition && { changes: ["Changes", changesView] }),
  events: ["Events", eventsView],
  map: ["Map", mapView],
  totals: ["Totals", totalsView],
  stories: ["Stories", storiesView],
  ...(isStore && { review: ["Review", reviewView] }),
};
let drawn; // the address of what lies under an article

const focusHeading = (options) => byId("view").querySelector("h2").focus(options);

function drawView(state) {
  const tab = state.event ? null : Object.hasOwn(TABS, state.view) ? state.view : Object.keys(TABS)[0];
  const selection = new Selection(state), { title, found, download, body, start } = (tab ? TABS[tab][1] : eventView)(selection);
  drawFilters(selection, Boolean(tab));
  fill(byId("views"), Object.entries(TABS).map(([view, [name]]) => (
    Object.assign(link({ ...filtersOf(state), view }, name), { id: `view-${view}`, ariaCurrent: view === tab ? "page" : null })
  )));
  document.title = title === "Events" ? title : `${isolatedString(title)} · Events`;
  byId("found").textContent = found;
  const sums = tab && tab !== "stories" ? tollsOf(selection.events) : [];
  fill(byId("sums"), between(" · ", sums.map((sum) => element("span", {}, sum))));
  fill(byId("download"), download);
  fill(byId("view"), body);
  drawTray();
  start?.();
  for (const bar of document.querySelectorAll('.bar[tabindex="0"][aria-current]')) {
    bar.parentNode.scrollLeft = bar.offsetLeft - bar.parentNode.clientWidth / 2;
  }
}

// A control that was drawn anew keeps the focus. After a link it goes to the new view.
function moveFocus(focused, { again }) {
  if (focused.isConnected && !focused.closest("dialog, [hidden]")) return;
  const twin = focused.id && byId(focused.id);
  if (twin && !twin.closest("dialog, [hidden]")) {
    twin.focus({ preventScroll: true });
    if (twin.ariaExpanded === "true") byId("sources").firstChild.scrollIntoView({ block: "nearest" });
    return;
  }
  focusHeading({ preventScroll: true });
  if (!again) scrollTo(0, 0);
}

function draw(change) {
  const { doc, at, ...state } = current(), focused = document.activeElement;
  if (change.quiet) {
    drawn = addressOf(state);
    return;
  }
  if (doc === undefined) drawArticle({});
  if (change.again || drawn !== addressOf(state)) {
    drawView(state);
    moveFocus(focused, change);
  }
  drawn = addressOf(state);
  if (doc !== undefined) drawArticle({ doc, at });
  if (change.spot) returnTo(change.spot);
}

drawSummary();
setUpFilters();
byId("skip").onclick = () => focusHeading();
onChange(draw);
draw({});
// The same report may be open in another tab, whose corrections this one must not write over.
addEventListener("storage", () => {
  if (!isStore) return;
  recall();
  redraw();
});
