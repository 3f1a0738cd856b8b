// Shows the view that the address names. Whatever comes from a run reaches the page as text nodes, never as markup.
"use strict";

/**
 * @typedef {{text: string, note?: string, link?: string, tone?: number}} Cell
 * @typedef {{name: string, title: string, labels: Record<string, string>, quiet?: boolean}} Facet
 *
 * @typedef {object} Block
 * @property {string} [title]
 * @property {string} [note]
 * @property {number} [tone]
 * @property {number[][]} [rows] its table, from the head on, as positions in the data's cells
 * @property {number[]} [lines] its text, as positions in the data's lines
 * @property {string[]} [marks]
 * @property {boolean} [folded]
 * @property {boolean} [aside]
 *
 * @typedef {object} Item
 * @property {string} id
 * @property {string} status
 * @property {string} note
 * @property {number} tone
 * @property {number[]} tags positions in the data's tags
 * @property {number[]} blocks positions in the data's blocks
 *
 * @typedef {object} Data
 * @property {string} noun
 * @property {Facet[]} facets
 * @property {[string, string][]} scope
 * @property {[string, string][]} tags each a facet's name and a value
 * @property {string[]} lines
 * @property {Cell[]} cells
 * @property {Block[]} blocks
 * @property {Item[]} items the worst first
 * @property {number} omitted
 */

const PAGE_SIZE = 100;
const MAX_OPTIONS = 300;
const TONES = ["neutral", "good", "unsure", "bad", "bad"];

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const reports = [...document.querySelectorAll(".report")];
const search = /** @type {HTMLInputElement} */ (byId("search"));
const list = byId("list");
const detail = byId("detail");

/** The address, which is the whole state of the page. */
const address = () => new URLSearchParams(location.hash.slice(1));

/** What is on the screen, so that moving through the list does not filter it again. */
const shown = { position: 0, view: "", filter: "", matches: /** @type {Item[]} */ ([]), start: -1, at: 0 };

/** @type {Data[]} */
const parsed = [];

/** A report's items are parsed on first use, so that the size of the run does not delay its summary. */
const data = () => (parsed[shown.position] ??= JSON.parse(reports[shown.position].querySelector("script")?.textContent ?? ""));

/**
 * @param {string} tag which may be followed by a dot and a class
 * @param {...(Node | string)} children
 */
function element(tag, ...children) {
  const [name, className] = tag.split(".");
  const node = document.createElement(name);
  if (className) node.className = className;
  for (const child of children) node.append(child);
  return node;
}

/** @param {string} link a view of the report that is shown */
const href = (link) => `#${shown.position ? `report=${shown.position}&` : ""}${link}`;

/**
 * @param {string} link
 * @param {...(Node | string)} children
 */
const anchor = (link, ...children) => Object.assign(element("a", ...children), { href: href(link) });

/**
 * Changes the address, and shows it. Only a step that Back should undo is pushed.
 * @param {Record<string, string>} changes an empty value removes its name
 * @param {boolean} push
 */
function go(changes, push) {
  const next = address();
  for (const [name, value] of Object.entries(changes)) {
    if (value) next.set(name, value);
    else next.delete(name);
  }
  try {
    history[push ? "pushState" : "replaceState"](null, "", `#${next}`);
  } catch {
    // A browser limits how often the address may change, as when a key is held down.
  }
  show(next);
}

// Filtering. Filter.Matches, in filter.go, does the same for exports.

/**
 * Returns the items in which a text occurs. Each distinct line, cell and block is searched at most once.
 * @param {string} text
 */
function found(text) {
  const { items, blocks, lines, cells } = data();
  const needle = text.trim().toLowerCase();
  if (!needle) return items;
  /** @param {string | undefined} s */
  const holds = (s) => s !== undefined && s.toLowerCase().includes(needle);
  const inLine = lines.map(holds);
  const inCell = cells.map((cell) => holds(cell.text) || holds(cell.note));
  const inBlock = blocks.map((b) => !b.aside &&
    (holds(b.note) || b.lines?.some((line) => inLine[line]) || b.rows?.some((row, i) => i > 0 && row.some((cell) => inCell[cell]))));
  return items.filter((item) => holds(item.id) || holds(item.status) || holds(item.note) || item.blocks.some((b) => inBlock[b]));
}

/**
 * Returns the items that an address selects, and for each tag how many it would select in place of its facet's.
 * @param {URLSearchParams} view
 */
function select(view) {
  const { facets, tags } = data();
  const active = facets.map((f) => f.name).filter((name) => view.has(name));
  const satisfies = tags.map(([facet, value]) => (view.getAll(facet).includes(value) ? facet : ""));
  const counts = tags.map(() => 0);
  const matches = found(view.get("search") ?? "").filter((item) => {
    const unmet = active.filter((name) => !item.tags.some((tag) => satisfies[tag] === name));
    for (const tag of unmet.length > 1 ? [] : item.tags) {
      if (!unmet.length || tags[tag][0] === unmet[0]) counts[tag]++;
    }
    return !unmet.length;
  });
  return { matches, counts };
}

/**
 * @param {Facet} facet
 * @param {string} value
 */
const labelOf = (facet, value) => (Object.hasOwn(facet.labels, value) ? facet.labels[value] : value);

/** Makes a menu for each facet. Those that tell no two items apart stay hidden. */
function buildFacets() {
  byId("facets").replaceChildren(...data().facets.map((facet) => {
    const menu = /** @type {HTMLSelectElement} */ (element("select"));
    menu.name = facet.name;
    menu.addEventListener("change", () => go({ [facet.name]: menu.value, item: "" }, true));
    return element("label", facet.title, menu);
  }));
}

/**
 * @param {URLSearchParams} view
 * @param {number[]} counts
 */
function fillFacets(view, counts) {
  const { facets, tags, items } = data();
  byId("facets").querySelectorAll("select").forEach((menu, i) => {
    const facet = facets[i];
    const chosen = view.getAll(facet.name);
    const own = tags.flatMap(([name, value], tag) => (name === facet.name ? [{ value, tag, count: counts[tag] }] : []));
    const offered = own.filter((o) => o.count > 0).toSorted((a, b) => b.count - a.count);
    const options = [new Option("any", ""), ...offered.slice(0, MAX_OPTIONS).map((o) => new Option(`${labelOf(facet, o.value)} (${o.count})`, o.value))];
    let current = options.find((option) => option.value === (chosen[0] ?? ""));
    if (!current || chosen.length > 1) options.push(current = new Option(chosen.map((value) => labelOf(facet, value)).join(" or "), chosen[0]));
    if (offered.length > MAX_OPTIONS) options.push(Object.assign(new Option(`and ${offered.length - MAX_OPTIONS} rarer: search for them`), { disabled: true }));
    menu.replaceChildren(...options);
    current.selected = true;
    menu.classList.toggle("set", chosen.length > 0);
    const useless = own.length === 0 || (own.length === 1 && items.every((item) => item.tags.includes(own[0].tag)));
    menu.parentElement?.toggleAttribute("hidden", useless && !chosen.length);
  });
}

/**
 * Spells a view's filters as the flags of an export, quoted for a POSIX shell.
 * @param {URLSearchParams} view
 */
function flagsOf(view) {
  /** @param {string} word */
  const quote = (word) => (/^[\w=.,:/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);
  /** @param {string[]} tag */
  const where = (tag) => `--where ${quote(tag.join("="))}`;
  const flags = [...view].filter(([name]) => data().facets.some((f) => f.name === name)).map(where);
  if (view.get("search")) flags.push(`--search ${quote(view.get("search") ?? "")}`);
  return flags.length ? [...data().scope.map(where), ...flags].join(" ") : "";
}

// The list and the detail.

/** @param {URLSearchParams} view */
function showItems(view) {
  const filter = [shown.position, flagsOf(view)].join(" ");
  if (filter !== shown.filter) {
    if (!shown.filter.startsWith(`${shown.position} `)) buildFacets();
    const { matches, counts } = select(view);
    Object.assign(shown, { filter, matches, start: -1 });
    fillFacets(view, counts);
    byId("flags").textContent = flagsOf(view);
    byId("export").hidden = byId("clear").hidden = !flagsOf(view);
    byId("clear").setAttribute("href", href("view=items"));
  }
  if (search.value !== (view.get("search") ?? "")) search.value = view.get("search") ?? "";

  const id = view.get("item");
  const at = id === null ? 0 : shown.matches.findIndex((item) => item.id === id);
  shown.at = Math.max(0, at);
  showList(shown.at - (shown.at % PAGE_SIZE));
  const item = shown.matches[at];
  const absent = id === null ? "Nothing matches." : `This list has no item ${id}.`;
  detail.replaceChildren(...(item ? describe(item) : [element("p.quiet", absent)]));
  detail.scrollTop = 0;

  list.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", "false");
  list.removeAttribute("aria-activedescendant");
  const option = document.getElementById(`item-${at}`);
  if (!option) return;
  option.setAttribute("aria-selected", "true");
  list.setAttribute("aria-activedescendant", option.id);
  list.scrollTop = Math.min(option.offsetTop, Math.max(list.scrollTop, option.offsetTop + option.offsetHeight - list.clientHeight));
}

/** @param {number} start */
function showList(start) {
  if (start === shown.start) return;
  shown.start = start;
  const { matches } = shown;
  const { items, noun, omitted } = data();
  const page = matches.slice(start, start + PAGE_SIZE);
  list.replaceChildren(...page.map((item, i) => {
    const option = element(`div.${TONES[item.tone]}`, element("span", item.id), element("span.status", item.status), element("small", item.note));
    Object.assign(option, { id: `item-${start + i}`, role: "option", ariaSelected: "false", ariaPosInSet: start + i + 1, ariaSetSize: matches.length });
    option.addEventListener("click", () => go({ item: item.id }, true));
    return option;
  }));
  byId("count").textContent = [
    `${matches.length === items.length ? "" : `${matches.length} of `}${items.length} ${noun}, the worst first.`,
    matches.length > PAGE_SIZE ? `Showing ${start + 1} to ${start + page.length}.` : "",
    omitted ? `${omitted} more are left out of this page.` : "",
  ].join(" ").trim();
  byId("pager").hidden = matches.length <= PAGE_SIZE;
  byId("previous").toggleAttribute("disabled", start === 0);
  byId("next").toggleAttribute("disabled", start + PAGE_SIZE >= matches.length);
}

/** @param {number} at a position among the matches, or beyond their ends */
function moveTo(at) {
  const item = shown.matches[Math.max(0, Math.min(at, shown.matches.length - 1))];
  if (item) go({ item: item.id }, false);
}

/** @param {Item} item */
function describe(item) {
  const { facets, tags, blocks } = data();
  const links = facets.filter((facet) => !facet.quiet).flatMap((facet) => {
    const values = item.tags.map((tag) => tags[tag]).filter(([name]) => name === facet.name).map(([, value]) => value);
    const parts = values.flatMap((value) => [", ", anchor(`view=items&${new URLSearchParams({ [facet.name]: value })}`, labelOf(facet, value))]);
    return parts.length ? [element("span", `${facet.title}: `, ...parts.slice(1))] : [];
  });
  const about = element("p.tags", ...links);
  about.classList.add("quiet");
  return [element("h2", ...highlighted(item.id)), about, ...item.blocks.flatMap((block) => describeBlock(blocks[block]))];
}

/** @param {Block} block */
function describeBlock(block) {
  const parts = [];
  if (block.note) {
    parts.push(element("p.note", ...highlighted(block.note)));
    parts[0].classList.add(TONES[block.tone ?? 0]);
  }
  if (block.rows) parts.push(table(block.rows.map((row) => row.map((cell) => data().cells[cell]))));
  if (block.lines) parts.push(element("pre", ...highlighted(block.lines.map((line) => data().lines[line]).join(""), block.marks)));
  if (!block.folded) return block.title ? [element("h3", block.title), ...parts] : parts;
  const folded = element("details", element("summary", block.title ?? ""), ...parts);
  folded.toggleAttribute("open", !block.aside && folded.querySelector("mark") !== null);
  return [folded];
}

/** @param {Cell[][]} sheet */
function table([head, ...rows]) {
  /**
   * @param {Cell} cell
   * @param {number} column
   */
  const cellOf = (cell, column) => {
    const text = highlighted(cell.text);
    const node = element(`${column ? "td" : "th"}.${TONES[cell.tone ?? 0]}`, ...(cell.link ? [anchor(cell.link, ...text)] : text));
    if (cell.note) node.append(" ", element("small", ...highlighted(cell.note)));
    node.setAttribute(column ? "data-head" : "scope", column ? head[column].text : "row");
    return node;
  };
  return element("table.sheet",
    element("thead", element("tr", ...head.map((cell) => Object.assign(element("th", cell.text), { scope: "col" })))),
    element("tbody", ...rows.map((row) => element("tr", ...row.map(cellOf)))));
}

/**
 * Splits a text around its marks, and around what was searched for.
 * @param {string} text
 * @param {string[]} marks
 * @returns {(Node | string)[]}
 */
function highlighted(text, marks = []) {
  const wanted = [...marks, search.value.trim()].filter(Boolean).map((s) => s.replaceAll(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  if (!wanted.length) return [text];
  const parts = text.split(new RegExp(`(${wanted.join("|")})`, "i"));
  const nodes = document.createDocumentFragment();
  parts.forEach((part, i) => nodes.append(i % 2 ? element(marks.includes(part) ? "mark.flagged" : "mark", part) : part));
  return [nodes];
}

// The views.

/** @param {URLSearchParams} view */
function show(view) {
  const position = reports[Number(view.get("report"))] ? Number(view.get("report")) : 0;
  const tabs = [...reports[position].querySelectorAll("[data-view]")];
  const name = tabs.map((tab) => tab.getAttribute("data-view") ?? "").find((tab) => tab === view.get("view")) ?? "summary";
  const moved = shown.view !== "" && (position !== shown.position || name !== shown.view);
  Object.assign(shown, { position, view: name });

  reports.forEach((report, i) => report.toggleAttribute("hidden", i !== position));
  for (const tab of tabs) tab.ariaCurrent = tab.getAttribute("data-view") === name ? "page" : null;
  for (const pane of reports[position].querySelectorAll("[data-pane]")) pane.toggleAttribute("hidden", pane.getAttribute("data-pane") !== name);
  for (const menu of reports[position].querySelectorAll("select")) {
    menu.value = view.get(menu.dataset.choice ?? "") ?? "";
    if (menu.selectedIndex < 0) menu.selectedIndex = 0;
    for (const sheet of menu.closest("section")?.querySelectorAll("[data-chosen]") ?? []) {
      sheet.toggleAttribute("hidden", sheet.getAttribute("data-chosen") !== menu.value);
    }
  }
  byId("items").hidden = name !== "items";
  if (name === "items") showItems(view);
  if (name === "items" && (moved || document.activeElement === document.body)) list.focus({ preventScroll: true });
  else if (moved) reports[position].querySelector("h1")?.focus({ preventScroll: true });
}

/** Where each summary was scrolled to, for a reader who comes back to it. */
const scrolled = reports.map(() => 0);

addEventListener("scroll", () => {
  if (shown.view === "summary") scrolled[shown.position] = scrollY;
});

addEventListener("hashchange", () => {
  const { position, view } = shown;
  const offsets = [...scrolled];
  show(address());
  if (position !== shown.position || view !== shown.view) scrollTo(0, shown.view === "summary" ? offsets[shown.position] : 0);
});

for (const menu of document.querySelectorAll("select")) {
  menu.addEventListener("change", () => go({ [menu.dataset.choice ?? ""]: menu.value }, false));
}

// Back undoes a search as a whole, not letter by letter.
search.addEventListener("input", () => go({ search: search.value, item: "" }, !address().has("search")));
byId("previous").addEventListener("click", () => moveTo(shown.start - PAGE_SIZE));
byId("next").addEventListener("click", () => moveTo(shown.start + PAGE_SIZE));

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || target instanceof HTMLSelectElement) return;
  /** @type {Record<string, number>} */
  const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: 10, PageUp: -10, Home: -Infinity, End: Infinity };
  if (target === list && Object.hasOwn(steps, key)) moveTo(shown.at + steps[key]);
  else if (target === list && key === "Enter") detail.focus();
  else if (target === search && (key === "Enter" || key === "ArrowDown")) list.focus();
  else if (key === "Escape" && target instanceof Node && detail.contains(target)) list.focus();
  else if (key === "/" && target !== search && reports[shown.position].querySelector("script")) {
    if (shown.view !== "items") go({ view: "items" }, true);
    search.focus();
  } else return;
  event.preventDefault();
});

// Paper cannot be unfolded. An item prints with all its parts; any other view prints every summary and its terms.
addEventListener("beforeprint", () => {
  const closed = [...document.querySelectorAll("details:not([open])")];
  for (const part of closed) part.setAttribute("open", "");
  for (const part of shown.view === "items" ? [] : document.querySelectorAll(".report, [data-pane]")) part.removeAttribute("hidden");
  addEventListener("afterprint", () => {
    for (const part of closed) part.removeAttribute("open");
    show(address());
  }, { once: true });
});

show(address());
