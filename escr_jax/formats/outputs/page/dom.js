// Building the page. Strings become text nodes, so nothing that a user wrote is parsed as markup.

export const byId = (id) => document.getElementById(id);

// `tag` may carry classes, as in "p.about". Children that are null, false or "" are left out.
export function element(tag, properties, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = Object.assign(document.createElement(name), properties);
  node.classList.add(...classes);
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

export function table(headings, rows) {
  const row = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));
  const body = element("tbody", {}, rows.map((cells) => row("td", cells)));
  return element("table", {}, element("thead", {}, row("th", headings)), body);
}

export const section = (heading, ...children) =>
  element("section", {}, element("h3", {}, heading), ...children);

export const between = (separator, parts) =>
  parts.filter(Boolean).flatMap((part, n) => (n ? [separator, part] : [part]));

export const about = (...parts) => element("p.about", {}, between(" · ", parts));
