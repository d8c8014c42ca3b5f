// A reviewer's visit to the page that ReviewTest serves, and then to the overview of a folder.
import assert from "node:assert/strict";
import { open } from "./open.mjs";

const [url, hostile, overview] = process.argv.slice(2);
const { browser, page, requests, errors } = await open(url);
try {
  const rows = () => page.locator(".row .case").allTextContents();
  const verdict = () => page.locator(".verdict").first().textContent();
  const inView = (all) => all.filter((node) => node.getBoundingClientRect().bottom <= innerHeight).length;

  assert.match(await verdict(), /inconclusive on these cases/);
  assert.equal(await page.locator(".verdict").evaluateAll(inView), 2);
  assert.ok((await page.locator(".row").evaluateAll(inView)) >= 8);
  assert.equal(await page.locator(".grid thead th").count(), 5);

  await page.getByLabel("different").check();
  assert.deepEqual(await rows(), ["c0", "c1", "c3", "c4"]);
  await page.getByLabel("errored", { exact: true }).and(page.locator("input")).check();
  assert.deepEqual(await rows(), []);
  await page.getByLabel("all", { exact: true }).check();
  await page.getByLabel("Tag").selectOption("odd");
  assert.equal((await rows()).length, 1);

  await page.locator(".row .case").focus();
  await page.keyboard.press("Enter");
  const shown = hostile.replace("\x1b", "␛");
  assert.equal(await page.locator(".attempt pre").first().textContent(), shown);
  assert.deepEqual(await rows(), [shown]);
  assert.equal(await page.locator("#page img, #page script").count(), 0);
  assert.ok((await page.locator(".attempt summary").allTextContents()).includes("added <img src=x>.txt"));

  await page.getByLabel("Tag").selectOption("");
  await page.getByLabel("Search").fill("task 2");
  await page.getByRole("button", { name: "c2" }).click();
  const column = page.locator(".columns > div").nth(1);
  assert.equal(await column.locator("mark").first().textContent(), "plain words");
  await column.getByText("Adjudicate").click();
  await column.getByLabel("Reason").fill("It is fine.");
  await Promise.all([page.waitForEvent("load"), column.getByRole("button", { name: "Met", exact: true }).click()]);
  assert.match(await verdict(), /inconclusive on these cases.*with and without the rulings picked by hand/);
  await page.getByText("With the rulings picked by hand: helps").waitFor();
  assert.match(await column.textContent(), /ada rules met: It is fine\..*failed/);

  await page.getByLabel("Review blind").check();
  assert.doesNotMatch(await page.locator("#page").innerText(), /task-only|skill|helps|failed/);
  await page.getByLabel("Feedback on this attempt").first().fill("Too terse.");
  await Promise.all([page.waitForEvent("load"), page.getByRole("button", { name: "Send" }).first().click()]);

  await page.getByLabel("Review blind").uncheck();
  for (const section of await page.locator(".sections summary").all()) await section.click();
  await page.getByText("+Say Ahoy.").first().waitFor();
  assert.deepEqual(errors, []);
  assert.deepEqual(requests.filter((one) => new URL(one).origin !== new URL(url).origin), []);

  requests.length = 0;
  await page.goto(overview);
  const names = () => page.locator(".skills tbody .name:visible").allTextContents();
  assert.deepEqual(await names(), ["tested", "idle", "</script><img src=x>"]);
  assert.equal(await page.locator("#page img, #page script").count(), 0);
  assert.equal(await page.locator(".skills circle").count(), 1);
  await page.locator(".skills a").last().focus();
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "</script><img src=x>" }).waitFor();
  assert.deepEqual(await rows(), ["only"]);
  // The focus is on the way back, and then on the row that was left.
  await page.keyboard.press("Enter");
  assert.equal(await page.locator(".skills a:focus").textContent(), "</script><img src=x>");
  await page.setViewportSize({ width: 380, height: 700 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380);
  await page.getByLabel("Finding", { exact: true }).selectOption("has no cases");
  assert.deepEqual(await names(), ["idle"]);
  assert.deepEqual(errors, []);
  assert.deepEqual(requests, [overview]);
} finally {
  await browser.close();
}
