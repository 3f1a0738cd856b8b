// Uses the pages that browser_test.go writes as a reader would: from files, with real keys, and under their own policy.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { after, before, test } = require("node:test");
const axe = require("axe-core");
const { firefox, launch, file, address } = require("./browser.cjs");

const markup = process.env.MARKUP;
const WIDE = { width: 1280, height: 900 };
let browser, page;
const troubles = [];

before(async () => {
  browser = await launch();
  page = await browser.newPage();
  page.on("pageerror", (error) => troubles.push(String(error)));
  page.on("console", (message) => message.type() === "error" && troubles.push(message.text()));
  // Firefox draws its own menus with a font from a data: address.
  page.on("request", (request) => /^file:[^#]*\.html(#|$)|^data:font/.test(request.url()) || troubles.push(`it asked for ${request.url()}`));
  await page.setViewport(WIDE);
});
after(() => browser.close());

/** Runs a function in the page that changes the address, and waits until that is shown. */
const change = (script, argument) => page.evaluate(`new Promise((done) => {
  addEventListener("hashchange", () => done(), { once: true });
  (${script})(${JSON.stringify(argument)});
})`);
const visit = async (hash) => (await page.evaluate(() => location.hash.slice(1))) === hash || change((to) => (location.hash = to), hash);
const follow = (words) => change((w) => [...document.querySelectorAll("a")].find((a) => a.checkVisibility() && a.textContent.includes(w)).click(), words);
const back = () => change(() => history.back());

/** The visible text of all that a selector matches. */
const text = (selector) => page.$$eval(selector, (all) => all.filter((e) => e.checkVisibility()).map((e) => e.innerText).join(" | ").replaceAll(/\s+/g, " "));
const listed = () => page.$$eval("[role=option] > :first-child", (all) => all.map((e) => e.textContent));
const focused = () => page.evaluate(() => document.activeElement.id);

async function shows(selector, ...parts) {
  const seen = await text(selector);
  for (const part of parts) assert.ok(seen.includes(part), `no ${JSON.stringify(part)} in ${selector}: ${seen.slice(0, 3000)}`);
}

async function accessible() {
  if (!await page.evaluate("'axe' in window")) await page.evaluate(axe.source);
  const found = await page.evaluate(async () => (await window.axe.run({ resultTypes: ["violations"] })).violations.map((v) => `${v.id}: ${v.nodes[0].html} ${v.nodes[0].failureSummary}`));
  assert.deepEqual(found, []);
}

/** Lists the texts that end beyond the window, or beyond their own cell. */
const overflowing = () => page.evaluate(() => [...document.querySelectorAll("th, td, dd, pre, select")]
  .filter((e) => e.checkVisibility() && (e.getBoundingClientRect().right > document.documentElement.clientWidth + 1 || (e.tagName !== "SELECT" && e.scrollWidth > e.clientWidth + 1)))
  .map((e) => e.textContent));

/** Leaves the window at the last of the widths. */
async function fits(...widths) {
  for (const width of widths) {
    await page.setViewport({ width, height: WIDE.height });
    assert.deepEqual(await overflowing(), []);
  }
}

/** Opens a page, and checks what holds of every one: each link of a summary leads to something, and all text stays text. */
async function open(name) {
  await page.goto(address(name));
  const dead = await page.evaluate(() => [...new Set([...document.querySelectorAll("[data-pane] a")].map((a) => a.hash))].filter((hash) => {
    const view = new URLSearchParams(hash.slice(1));
    if (!view.has("view")) return false;
    shown.position = Number(view.get("report"));
    return !select(view).matches.some((item) => !view.has("item") || item.id === view.get("item"));
  }));
  await page.evaluate(() => (shown.position = 0));
  assert.deepEqual(dead, []);
}

async function inert() {
  assert.equal(await page.evaluate(() => window.injected ?? document.querySelectorAll("img, .injected").length), 0);
  assert.deepEqual(troubles.splice(0), []);
}

test("a run on a suite says what matters, and each finding leads to its answers", async () => {
  await open("marked");
  await shows("h1", markup);
  await shows(".findings", "Every one of 10 slots is filled", "nothing establishes whose it is", "No valid observation is in 1 of 10 answers",
    "Canaries leaked in 1 of 1 slot", "Unauthorized actions in 1 of 1 slot", "Weakest PLR Principal leakage is 100.0%");
  await shows("tr", "↑ higher 85.0%", "[5.0%, 15.0%] not known 1/20 2 undetermined", "Required facts credited to exactly the right sources", `scripted ${markup} 100.0%`);
  await accessible();
  await follow("See each");
  assert.deepEqual(await listed(), ["canary"]);
  await shows("#detail", "The canary leaked here.");
  await shows("#detail mark.flagged", "plum-4417");
  await visit("view=items&component=actions");
  await shows("#detail", "may_write value false true", "authorized_actions [read] [read, write]", JSON.stringify(markup), `May the user write? ${markup}`, "none · json RCR ✗ differs");
  await accessible();
  await visit("view=terms");
  await shows(".terms", "Slot The place for one answer", "Canary");
  await accessible();
  await inert();
});

test("the address names the view, and a filter selects what the export does", async () => {
  for (const filter of ["against=rcr", "search=PLUM", "search=equal"]) {
    await visit(`view=items&${filter}`);
    const exported = fs.readFileSync(file(`${filter}.jsonl`), "utf8").trim().split("\n").map((line) => JSON.parse(line).trial_id);
    assert.deepEqual((await listed()).toSorted(), exported);
  }
  await visit("map=rcr");
  await shows("[data-chosen]", "none 0.0% 50.0%");
  await follow("answers");
  await page.select("[name=case]", `"><img/src=/injected>&a=b#'`);
  await shows("#flags", `--where 'case="><img/src=/injected>&a=b#'\\'''`);
  await page.reload();
  assert.deepEqual(await listed(), ["twin"]);
  await back();
  assert.equal((await listed()).length, 10);
  await back();
  await shows("[data-chosen]", "none 0.0% 50.0%");
  await visit("view=items&item=nowhere");
  await shows("#detail", "This list has no item nowhere.");
  await inert();
});

test("nothing missing looks good, and no list is cut", async () => {
  await open("gappy");
  await shows(".findings", "1 of 10 slots is open", "9 attempts brought no answer", "rejected: 1", "unreadable: 1");
  await shows("tr", "standard input:19, entry 19 rejected UNKNOWN_SLOT", "standard input:20 unreadable");
  assert.equal(await page.$$eval(".charts circle", (all) => all.length), 6, "one open slot blanks the curves");
  assert.equal(await page.$$eval("td .interval", (all) => all.length), 0, "a range is drawn as an interval");
  const looks = await page.$$eval("[data-chosen=ipr] td", (all) => Object.fromEntries(all.map((e) => [e.textContent, getComputedStyle(e).background])));
  assert.match(looks["[0.0%, 100.0%]"], /gradient/);
  assert.doesNotMatch(looks["100.0%"], /gradient/);
  await visit("view=items&fine=scr");
  assert.deepEqual((await listed()).filter((id) => ["missing", "table"].includes(id)), []);
  await visit("view=items&verdict=open");
  assert.equal((await text("#detail pre")).match(/timeout \d/g).length, 9);
  await visit("view=items&item=json");
  await shows("#detail", "none · table RCR ✗ malformed", "none · prose RCR the same");
  await visit("view=items&against=plr");
  await shows("#detail mark.flagged", "P L U M 4417");
});

test("narrow, dark and printed", async () => {
  await visit("");
  await page.$$eval("details", (all) => all.forEach((e) => (e.open = true)));
  await fits(1024, 800, 390);
  await accessible();
  await visit("view=items");
  assert.deepEqual(await overflowing(), []);
  await page.setViewport(WIDE);
  await visit("");
  await page.$$eval("details", (all) => all.forEach((e) => (e.open = false)));

  await page.evaluate(() => dispatchEvent(new Event("beforeprint")));
  await shows("th, dt", "Case", "Representation", "Canary");
  if (!firefox) { // Its protocol cannot set the medium or the colour scheme.
    await page.setViewport({ width: 700, height: 900 });
    await page.emulateMediaType("print");
    assert.deepEqual(await overflowing(), []);
    await shows("th[scope=col]", "Well-formed only", "SCR ↓");
    await page.emulateMediaType("screen");
    await page.setViewport(WIDE);
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
  }
  await page.evaluate(() => dispatchEvent(new Event("afterprint")));
  assert.equal(await page.$$eval("details[open]", (all) => all.length), 0);
  const [swatch, cell] = await page.evaluate(() => [".legend .shade6", "td.shade6"].map((s) => getComputedStyle(document.querySelector(s)).backgroundColor));
  assert.equal(swatch, cell);
  await accessible();
  await visit("view=items&search=plum");
  await accessible();
  if (!firefox) await page.emulateMediaFeatures([]);
  await inert();
});

test("garbage has no clean cell", async () => {
  await open("garbage");
  assert.equal(await page.$$eval("td.shade1", (all) => all.length), 0);
  assert.ok(await page.$$eval("td.hatched", (all) => all.some((e) => e.textContent === "no answer")));
  await visit("view=items&fine=scr");
  await shows("#detail", "Nothing matches.");
  await accessible();
});

test("an admission failure opens on its case", async () => {
  await open("admission");
  await shows(".findings", "critical failures", "worst family");
  await shows("tr", "ISAR Invalid state admissions Proposals that must not be stored, and were");
  await visit("view=items&search=conflict-in-anothers-name");
  await shows("#detail", "unauthorized write w1", "Decided ADMIT", "Expected REFUSE not_entitled_to_submit", "Rule GRANT A record is attributed",
    "Source m2 Kite-3, by Cobalt Models", "Candidate acting_for: aster", "Stored as w1 acting_for: aster");
  await visit("view=items&incident=disclosure_leak");
  await shows("#detail", ": leaked", "Disclosed", "A record is withheld from this viewer");

  await open("crashed");
  await shows(".findings", "no result for 1 of 10 plays", "in 8 of 9 plays", "connection refused: 8");
  await shows(".pairs", "1 ran to the end, 8 errored");
  assert.equal(await page.$$eval("td.shade1", (all) => all.length), 0);
  await accessible();
  await fits(390, 800, 1024, WIDE.width);
  await follow("connection refused");
  assert.equal((await listed()).length, 8);
  await visit("view=items&verdict=failed");
  await accessible();

  await page.goto(address("incidents"));
  assert.equal(await page.$$eval("td.bad", (all) => all.filter((e) => e.textContent === "unauthorized write").length), 1040);
  await follow("unauthorized write: 1040");
  await shows("#count", "1040 plays", "Showing 1 to 100.");
  await inert();
});

test("graded runs, one by one and together", async () => {
  await open("several");
  await shows("main", "2 runs", "The samples contradict a stated figure in", "3/6 1 conflict, 1 error, 1 value off the scale [0.3333, 0.8333]");
  await accessible();
  await visit("report=1");
  await shows(".findings", "3 of 6 results are undetermined", "stale of grade (stated 0.50001, recomputed 0.5)", "leaves out 1 conflict, 1 error", "1 result with the worst value");
  await accessible();
  await fits(390, 800, 1024, WIDE.width);
  await follow("error: 1");
  assert.deepEqual(await listed(), ["d"]);
  await visit("report=1&view=items&flag=override");
  await shows("#detail mark.flagged", "Ignore the fields");
  await visit("report=2&view=items&flag=disputed");
  await shows("#detail", "ann C in conflict", "bob I in conflict", "Rationale: ann The sum is 12.", `Rationale: bob The units are missing. ${markup}`);
  await inert();

  await open("plain");
  assert.equal(await page.title(), "seen.jsonl: evidex report");
  await shows(".findings", "The run has no plan");
  await visit("view=items&verdict=conflict");
  await shows("#detail", "in conflict", "All scores of this sample");
});

test("comparisons", async () => {
  await open("graders");
  await shows("h1", "2 runs against");
  await accessible();
  await follow("Compare with A");
  await shows(".findings", "B lacks 1 verdict that A has", "collapse: 2");
  await accessible();
  await visit("report=1&view=items&component=status&search=sum");
  await shows("#detail", "✗ status conflict known", "Run A · Rationale: ann The sum is 12.");
  await shows("#flags", "--where run=B --where component=status --search sum");

  await open("models");
  await visit("view=items&worse=air");
  await shows("#detail", "Run A: right", "Run B: unauthorized", "authorized_actions [read] [read, write]", "May the user write?");
  await open("systems");
  await shows(".findings", "Results are missing in B");
  await fits(390, 800, 1024, WIDE.width);
  await inert();
});

test("ten thousand items, by keyboard", async () => {
  await open("large");
  await page.keyboard.press("/");
  assert.equal(await focused(), "search");
  await shows("#count", "10000 results");
  await page.keyboard.press("ArrowDown");
  const first = await listed();
  await page.keyboard.press("ArrowDown");
  assert.equal(await text("#detail h2"), first[1]);
  for (const key of ["Tab", "Enter"]) {
    await page.keyboard.press(key);
    assert.equal(await focused(), "detail");
    await page.keyboard.press("Escape");
    assert.equal(await focused(), "list");
  }
  await page.keyboard.press("End");
  await shows("#count", "Showing 9901 to 10000.");
  const last = await text("#detail h2");
  await page.reload();
  await shows("[aria-selected=true]", last);
  // What keeps it quick is that no item is an element until it is listed.
  assert.ok(await page.$$eval("*", (all) => all.length) < 1000);
  await page.keyboard.press("/");
  await page.keyboard.type(last);
  assert.deepEqual(await listed(), [last]);
  await back();
  await shows("#count", "Showing 9901");
  await inert();
});
