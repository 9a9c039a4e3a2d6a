// Draws what the address names.
import { addressOf, current, onChange } from "./address.js";
import { drawArticle } from "./article.js";
import { drawControls, setUpControls, viewOf } from "./controls.js";
import { byId } from "./dom.js";
import { eventView } from "./event.js";
import { eventList, storyList } from "./lists.js";
import { overview } from "./overview.js";
import { Selection } from "./selection.js";

const VIEWS = { overview, events: eventList, stories: storyList, event: eventView };
let drawn; // the address of what lies under an article

const focusHeading = (options) => byId("view").querySelector("h2").focus(options);

function drawView(state, fresh) {
  const selection = new Selection(state), focused = document.activeElement;
  const { title, found, download, body } = VIEWS[viewOf(state)](selection);
  drawControls(selection);
  document.title = `${title} · Events`;
  byId("found").textContent = found;
  byId("download").replaceChildren(download ?? "");
  byId("view").replaceChildren(...[body].flat());
  for (const chart of document.querySelectorAll(".bars")) {
    const chosen = chart.querySelector("[aria-current]");
    if (chosen) chart.scrollLeft = chosen.offsetLeft - chart.clientWidth / 2;
  }
  // A control that was drawn anew keeps the focus. After a link it goes to the new view.
  if (focused.isConnected && !byId("article").contains(focused)) return;
  if (byId(focused.id)) return byId(focused.id).focus({ preventScroll: true });
  focusHeading({ preventScroll: true });
  if (fresh) scrollTo(0, 0);
}

function draw({ fresh, quiet }) {
  const { article, at, ...state } = current();
  if (article === undefined) drawArticle({});
  if (!quiet && drawn !== addressOf(state)) drawView(state, fresh);
  drawn = addressOf(state);
  if (article !== undefined) drawArticle({ article, at });
}

setUpControls();
byId("skip").onclick = () => focusHeading();
onChange(draw);
draw({});
