// Starts the browser that browser_test.go names, with no way to reach a network.
"use strict";
const path = require("node:path");
const { pathToFileURL } = require("node:url");
const puppeteer = require("puppeteer-core");

const firefox = process.env.BROWSER.includes("firefox");

const launch = () => puppeteer.launch(firefox
  ? { browser: "firefox", executablePath: process.env.BROWSER, extraPrefsFirefox: { "network.dns.disabled": true } }
  : {
    executablePath: process.env.BROWSER,
    pipe: true,
    // Chromium does not start as root with its sandbox.
    args: ["--disable-gpu", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
  });

const file = (name) => path.join(process.env.PAGES, name);

module.exports = { firefox, launch, file, address: (name) => pathToFileURL(file(`${name}.html`)).href };
