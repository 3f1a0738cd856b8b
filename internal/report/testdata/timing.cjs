// Prints the milliseconds that large.html takes to open, to list its items, and to search them, each with its layout.
// They are processor time of the page's thread, which other work on the machine changes little. It needs Chromium.
"use strict";
const { launch, address } = require("./browser.cjs");

async function main() {
  const browser = await launch();
  try {
    const page = await browser.newPage();
    const session = await page.createCDPSession();
    await session.send("Performance.enable", { timeDomain: "threadTicks" });
    const spent = async () => {
      await page.evaluate(() => document.body.getBoundingClientRect());
      return 1000 * (await session.send("Performance.getMetrics")).metrics.find((m) => m.name === "TaskDuration").value;
    };
    await page.goto(address("large"));
    const totals = [await spent()];
    for (const hash of ["view=items", "view=items&search=answer+9999"]) {
      await page.evaluate((to) => new Promise((done) => {
        addEventListener("hashchange", () => done(), { once: true });
        location.hash = to;
      }), hash);
      totals.push(await spent());
    }
    console.log(totals.map((total, i) => total - (totals[i - 1] ?? 0)).join(" "));
  } finally {
    await browser.close();
  }
}

main();
