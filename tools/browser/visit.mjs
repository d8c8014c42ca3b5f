// Drives the Chromium that is on the PATH. A visit fails if a script errs or anything outside is asked for.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import axe from "axe-core";
import { chromium } from "playwright-core";

export const LAPTOP = { width: 1366, height: 768 };
export const PHONE = { width: 390, height: 844 };

export async function visit(url, steps) {
  const executablePath = execFileSync("/bin/sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
  const browser = await chromium.launch({ executablePath });
  const [requests, errors] = [[], []];

  // Each is another browser, with storage of its own.
  async function open() {
    const page = await browser.newPage({ viewport: LAPTOP });
    page.on("request", (request) => requests.push(request.url()));
    page.on("pageerror", (error) => errors.push(error.message));
    // A refusal is an answer, which the page shows.
    page.on(
      "console",
      (message) =>
        message.type() === "error" && !/status of 40[03]/.test(message.text()) && errors.push(message.text()),
    );
    return page;
  }

  try {
    await steps(await open(), open);
    assert.deepEqual(errors, []);
    const isOwn = (one) =>
      url.startsWith("file:") ? one.endsWith(".html") : new URL(one).origin === new URL(url).origin;
    assert.deepEqual(
      requests.filter((one) => !isOwn(one)),
      [],
    );
  } finally {
    await browser.close();
  }
}

// Fails on whatever axe-core finds, and on a page that is wider than the screen.
export async function accessible(page) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
  assert.deepEqual(
    violations.map((one) => `${one.id}: ${one.nodes[0].html} ${one.nodes[0].failureSummary}`),
    [],
  );
  assert.equal(await page.evaluate("document.documentElement.scrollWidth"), page.viewportSize().width);
}

// Both widths, and both schemes. `onPhone` runs at the narrow one.
export async function accessibleEverywhere(page, onPhone = async () => {}) {
  await accessible(page);
  await page.setViewportSize(PHONE);
  await page.emulateMedia({ colorScheme: "dark" });
  await frames(page);
  await accessible(page);
  await onPhone();
  await page.setViewportSize(LAPTOP);
  await page.emulateMedia({ colorScheme: "light" });
  await frames(page);
}

const frames = (page) =>
  page.evaluate(
    "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(done))))",
  );

// Whether its top is on the screen, and under nothing else.
export function inView(locator) {
  return locator.evaluate((node) => {
    const { left, top } = node.getClientRects()[0];
    return node.contains(document.elementFromPoint(left + 4, top + 6));
  });
}
