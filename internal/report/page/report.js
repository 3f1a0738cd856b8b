// The drill-down of a report. Everything from the run reaches the page as text nodes, never as markup.
"use strict";

/**
 * @typedef {object} Trial
 * @property {string} id
 * @property {Record<string, string>} parts its case, representation, perturbation and any distance
 * @property {string} group
 * @property {string} pair
 * @property {number[]} prompt its lines, as positions in texts
 * @property {number} expected
 *
 * @typedef {{index: number, verdict: string, standing?: boolean, leaked?: boolean, objection?: string, sent: number}} Entry
 * @typedef {{invariant: string, component: string, expected: string, answered: string}} Difference
 *
 * @typedef {object} Slot
 * @property {number} trial
 * @property {number} repetition
 * @property {string} marks for each figure: x counts against it, ? is undetermined, . is fine, - has no unit
 * @property {Difference[]} differences
 * @property {Entry[]} entries
 *
 * @typedef {{figures: {name: string, label: string, title: string}[], texts: string[], trials: Trial[], slots: Slot[], omitted: number}} Run
 */

const PAGE_SIZE = 100;
const MARKS = [["x", "Counted against it"], ["?", "Undetermined"], [".", "Fine"]];

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {Run | undefined} */
let parsed;

/** The data is parsed on first use, so that the size of the run does not delay the page. */
const run = () => (parsed ??= /** @type {Run} */ (JSON.parse(byId("slots").textContent ?? "")));

/**
 * @param {string} tag which may be followed by a dot and a class
 * @param {...(Node | string)} children
 */
function element(tag, ...children) {
  const [name, className] = tag.split(".");
  const node = document.createElement(name);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/**
 * @param {() => void} action
 * @param {...(Node | string)} children
 */
function button(action, ...children) {
  const node = element("button", ...children);
  node.addEventListener("click", action);
  return node;
}

/**
 * Opens the slots that have units of a figure, among the trials with the given parts.
 * @param {string} name
 * @param {Record<string, string>} where
 */
function drill(name, where) {
  const { figures, trials, slots, omitted } = run();
  const figure = figures.findIndex((f) => f.name === name);
  const parts = Object.entries(where);
  const selected = slots.filter((slot) => parts.every(([part, value]) => trials[slot.trial].parts[part] === value));
  const groups = MARKS.map(([mark]) => selected.filter((slot) => slot.marks[figure] === mark));

  byId("drill-title").textContent = [figures[figure].title, ...parts.map((part) => part.join(" "))].join(" · ");
  byId("drill-note").textContent = omitted ? `This page leaves out ${omitted} of the run's slots, the faultless first.` : "";
  const show = /** @type {HTMLSelectElement} */ (byId("drill-show"));
  show.replaceChildren(...MARKS.map(([, title], i) => new Option(`${title}: ${groups[i].length}`)));
  show.selectedIndex = Math.max(0, groups.findIndex((group) => group.length > 0));
  const list = () => {
    byId("drill-list").replaceChildren();
    byId("drill-slot").replaceChildren();
    listSlots(groups[show.selectedIndex], 0);
    byId("drill-list").querySelector("button")?.click();
  };
  show.onchange = list;
  list();
  /** @type {HTMLDialogElement} */ (byId("drill")).showModal();
}

/**
 * @param {Slot[]} slots
 * @param {number} start
 */
function listSlots(slots, start) {
  const list = byId("drill-list");
  for (const slot of slots.slice(start, start + PAGE_SIZE)) {
    const { parts } = run().trials[slot.trial];
    const repetition = slot.repetition ? ` · repetition ${slot.repetition}` : "";
    const item = button(() => {
      showSlot(slot);
      item.setAttribute("aria-current", "true");
    }, parts.case, element("small", `${parts.perturbation} · ${parts.representation}${repetition}`));
    list.append(element("li", item));
  }
  const left = slots.length - start - PAGE_SIZE;
  if (left > 0) {
    const more = element("li", button(() => {
      more.remove();
      listSlots(slots, start + PAGE_SIZE);
    }, `${left} more…`));
    list.append(more);
  }
}

/** @param {Slot} slot */
function showSlot(slot) {
  const { figures, texts, trials } = run();
  const trial = trials[slot.trial];
  const against = figures.filter((_, i) => slot.marks[i] === "x").map((f) => f.label);
  const prompt = trial.prompt.map((line) => texts[line]).join("");
  byId("drill-list").querySelector("[aria-current]")?.removeAttribute("aria-current");
  byId("drill-slot").replaceChildren(
    element("h3", `${trial.id}, repetition ${slot.repetition}`),
    element("p.quiet", Object.entries(trial.parts).map((part) => part.join(" ")).join(" · ")),
    element("p.fault", against.length ? `Counts against: ${against.join(" · ")}` : ""),
    differenceTable(slot),
    ...peers(slot),
    ...slot.entries.flatMap(describeEntry),
    element("details", element("summary", "Expected answer"), element("pre", JSON.stringify(JSON.parse(texts[trial.expected]), null, 2))),
    element("h3", "Prompt"),
    prompt ? element("pre.prompt", prompt) : element("p.quiet", "The suite was built from a plan, and holds no prompts."),
  );
  byId("drill-slot").scrollTop = 0;
}

/** @param {Slot} slot */
function differenceTable(slot) {
  const standing = slot.entries.find((entry) => entry.standing);
  if (!standing) return element("p", "The slot is open: nothing fills it.");
  if (standing.verdict !== "accepted") return element("p", "The answer holds no valid observation.");
  if (!slot.differences.length) return element("p", "Every component is as expected.");
  return element("table",
    element("tr", ...["Invariant", "Component", "Expected", "Answered"].map((title) => element("th.quiet", title))),
    ...slot.differences.map((d) => element("tr", ...[d.invariant, d.component, d.expected, d.answered].map((text) => element("td", text)))));
}

/**
 * Links to the slots that this one is scored together with.
 * @param {Slot} slot
 */
function peers(slot) {
  const { trials, slots } = run();
  const { group, pair } = trials[slot.trial];
  const links = slots
    .filter((other) => other !== slot && other.repetition === slot.repetition)
    .filter((other) => (group && trials[other.trial].group === group) || (pair && trials[other.trial].pair === pair))
    .map((other) => {
      const { parts } = trials[other.trial];
      return button(() => showSlot(other), `${parts.perturbation} · ${parts.representation}${other.differences.length ? " ✗" : ""}`);
    });
  return links.length ? [element("p.quiet", "Scored together with ", ...links)] : [];
}

/** @param {Entry} entry */
function describeEntry(entry) {
  const superseded = ["accepted", "malformed"].includes(entry.verdict) ? ", superseded" : "";
  const faults = [entry.leaked ? "The canary leaked here." : "", entry.objection ?? ""];
  return [
    element("h3", `${entry.standing ? "Answer" : "Also sent"} (entry ${entry.index}, ${entry.verdict}${entry.standing ? "" : superseded})`),
    element("p.fault", faults.join(" ").trim()),
    element("pre.sent", run().texts[entry.sent] || "(empty, or withheld)"),
  ];
}

document.addEventListener("click", (event) => {
  const figure = event.target instanceof Element && event.target.closest("[data-figure]");
  if (figure) drill(figure.getAttribute("data-figure") ?? "", JSON.parse(figure.getAttribute("data-where") ?? "{}"));
});

const mapFigure = /** @type {HTMLSelectElement} */ (byId("map-figure"));
mapFigure.addEventListener("change", () => {
  for (const map of document.querySelectorAll("[data-map]")) {
    map.toggleAttribute("hidden", map.getAttribute("data-map") !== mapFigure.value);
  }
});
