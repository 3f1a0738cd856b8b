// Prints the milliseconds that large.html takes to open, to list its items, and to search them, each with its layout.
"use strict";
const { launch, address } = require("./browser.cjs");

async function main() {
  const browser = await launch();
  try {
    const page = await browser.newPage();
    await page.goto(address("large"));
    console.log(...await page.evaluate(async () => {
      const since = (start) => document.body.getBoundingClientRect() && performance.now() - start;
      const visit = (hash) => new Promise((resolve) => {
        const start = performance.now();
        addEventListener("hashchange", () => resolve(since(start)), { once: true });
        location.hash = hash;
      });
      return [since(0), await visit("view=items"), await visit("view=items&search=answer+9999")];
    }));
  } finally {
    await browser.close();
  }
}

main();
