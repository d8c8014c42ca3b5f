// Opens an address in the Chromium that is on the PATH, and notes all that the page asks for.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

export async function open(url, options = {}) {
  const executablePath = execFileSync("/bin/sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  const requests = [];
  const errors = [];
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  const started = performance.now();
  await page.goto(url);
  await page.locator(".row").first().waitFor();
  return { browser, page, requests, errors, started };
}
