// A blind reviewer's visit, by keyboard alone. It saves all that the server sent, for PageTest to search.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { accessible, accessibleEverywhere, visit } from "./visit.mjs";

const url = process.argv[2];

await visit(url, async (page) => {
  const [sent, shown] = [[], []];
  let keystrokes = 0;
  page.on(
    "response",
    (reply) =>
      reply.request().isNavigationRequest() ||
      sent.push(reply.text().then((body) => `${reply.url()} ${JSON.stringify(reply.headers())} ${body}`)),
  );

  async function press(...keys) {
    for (const key of keys) await page.keyboard.press(key);
    keystrokes += keys.length;
  }

  async function at(position) {
    await page.locator("h2:focus", { hasText: new RegExp(`^${position}`) }).waitFor();
    shown.push(page.url(), await page.title(), await page.locator("main").innerText());
  }

  // An address from an unblinded visit names an attempt, and must not stay.
  await page.goto(url.replace("#", "#attempt=c1.task-only.1&"));
  await at("1 of 12");
  const evidence = await page.getByRole("region", { name: "What the judge saw" }).innerText();
  assert.match(
    evidence,
    /Task.*Greet the guest.*Reference.*Like a sailor\..*tool call: Write.*agent's final answer.*file added: greeting\.md/s,
  );
  await accessibleEverywhere(page);

  for (let position = 1; position <= 10; position++) {
    await press(position % 2 === 1 ? "y" : "n");
    if (position === 1) await page.keyboard.type("Kind, and yet not a banker.");
    await press("Enter");
    await at(`${position + 1} of 12`);
  }
  assert.ok(keystrokes <= 30, `${keystrokes} keystrokes`);

  // Enter alone saves nothing, and a draft survives going on and coming back.
  await press("Enter");
  await page.getByRole("alert").getByText("First choose with y or n").waitFor();
  await press("y", "n");
  assert.equal(await page.locator('.answer [aria-pressed="true"]').textContent(), "Not met n");
  await press("Escape", "n");
  await page.keyboard.type("Unsure");
  await press("Escape", "j");
  await at("12 of 12");
  await page.getByText("The threshold is 70").waitFor();
  await press("8", "5", "Enter");
  await at("11 of 12 answered");
  await page.getByRole("link", { name: "Go back to the 1 that you skipped" }).click();
  await at("11 of 12 Is");
  assert.equal(await page.getByLabel("Reason").inputValue(), "Unsure");
  await press("f");
  await page.keyboard.type("Too terse.");
  await press("Enter");
  await page.getByText("Your feedback: Too terse.").waitFor();
  await press("f");
  await page.keyboard.type("Sent with the ruling.");
  await page.getByRole("button", { name: "Save and next" }).dblclick();
  await at("12 of 12 answered");

  await page.getByRole("link", { name: /^Audit/ }).click();
  for (let position = 1; position <= 12; position++) {
    await at(`${position} of 12 `);
    await press(...((await page.getByLabel("Score out of 100").count()) > 0 ? ["9", "0"] : ["y"]), "Enter");
  }
  await at("12 of 12 answered");
  await accessible(page);

  await page.getByRole("link", { name: /^Pairs/ }).click();
  for (let position = 1; position <= 3; position++) {
    await at(`${position} of 3 Which is warmer`);
    if (position === 1) await accessible(page);
    // A change of mind counts, and is not taken for a reason.
    await press("t", (await page.locator(".column").first().innerText()).includes("Ahoy") ? "a" : "b", "Enter");
  }
  await at("3 of 3 answered");

  // The rest of the store is refused, however it is asked for.
  const key = new URL(url).search;
  for (const path of [`store${key}`, `run${key}&run=last`])
    assert.equal(
      await page.evaluate((one) => fetch(one).then((reply) => reply.text()), path),
      "This server is blind, and has only the review queue.",
    );
  writeFileSync("sent.txt", [...(await Promise.all(sent)), ...shown].join("\n"));
});
