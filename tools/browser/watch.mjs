// A visit to the store that PageTest serves: a run in progress, a trend, two runs compared, and overruling.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { accessible, accessibleEverywhere, inView, visit } from "./visit.mjs";

const url = process.argv[2];
const [home, token] = url.split("#token=");

await visit(url, async (page, openAnother) => {
  const rows = () => page.locator(".row .case").allTextContents();
  const part = (name) => page.getByRole("region", { name, exact: true });
  await page.goto(`${home}#token=from-before-a-restart`);

  // A run in progress updates by itself, and leaves the reader's place and draft alone.
  await part("In progress").getByText("1 of 3").waitFor();
  await accessibleEverywhere(page);
  await part("In progress").getByRole("link", { name: "slow" }).click();
  await page.getByText("In progress: 1 of 3 attempts made").waitFor();
  assert.equal(await page.locator(".tile b").textContent(), "$0.25");
  await page.getByRole("button", { name: "first" }).click();
  await page.getByLabel("Feedback on this attempt").pressSequentially("Typed while");
  await accessible(page);
  writeFileSync("slow/second", "");
  await page.getByText("In progress: 2 of 3 attempts made").waitFor();
  assert.equal(await page.locator(".tile b").textContent(), "$0.50");
  assert.equal(await page.locator(".row").getByRole("img", { name: "passed" }).count(), 2);
  writeFileSync("slow/third", "");
  await page.getByText("3 passed, 0 failed of 3 attempts").waitFor();
  await page.keyboard.type(" it ran.");
  assert.equal(await page.getByLabel("Feedback on this attempt").inputValue(), "Typed while it ran.");

  // The old token is refused and loses nothing, and the new address replaces it in the same tab.
  await page.getByRole("button", { name: "Send" }).click();
  await page.getByText("open the address that assay serve printed last").waitFor();
  const link = page.url();
  await page.goto(url);
  await part("Suites").waitFor();
  assert.ok(!page.url().includes(token));
  await page.goto(link);
  assert.ok(await inView(page.getByRole("button", { name: "first" })));
  await page.getByRole("button", { name: "Send" }).dblclick();
  await page.getByText("ada: Typed while it ran.").waitFor();
  assert.equal(await page.getByLabel("Feedback on this attempt").inputValue(), "");

  // Someone who is sent the link can read, and cannot write.
  const other = await openAnother();
  await other.goto(page.url());
  await other.getByText("ada: Typed while it ran.").waitFor();
  assert.equal(await other.locator("textarea").count(), 0);

  await page.getByRole("link", { name: "All runs" }).click();
  await page.getByRole("link", { name: "Overview of many" }).click();
  await page.getByRole("link", { name: "tested" }).click();
  await page.getByRole("heading", { name: "tested" }).waitFor();
  await page.getByRole("link", { name: "All runs" }).click();

  // A suite's trend, the diff between two versions, and two runs compared.
  await part("Suites").getByRole("link", { name: "greeter" }).click();
  await page
    .getByRole("img", { name: /^Gain of skill over task-only: v1 0 \(.+ to .+\); v2 \+100 \(.+ to .+\)$/ })
    .waitFor();
  assert.equal(await part("What changed in the guidance").locator("ins").textContent(), "Say Ahoy.");
  await accessibleEverywhere(page);
  for (const box of await page.getByRole("checkbox").all()) await box.check();
  await part("Runs")
    .getByRole("link", { name: /^Compare/ })
    .click();
  await page
    .getByText(/^later skill \(against earlier skill\) helps on these cases: \+100 points \(95% interval/)
    .waitFor();
  await page.getByRole("button", { name: "c1" }).click();
  assert.deepEqual(await page.locator(".attempt .markdown").allTextContents(), ["Hello", "Ahoy"]);
  await accessible(page);

  // A draft survives another ruling, another tab and a reload.
  await part("What is compared").getByRole("link").last().click();
  await page.getByRole("button", { name: "c2" }).click();
  const [plain, guided] = [page.locator(".column").first(), page.locator(".column").last()];
  await guided.getByLabel("Feedback on this attempt").fill("Half a thought");
  await guided.getByRole("button", { name: "passed 2" }).click();
  assert.equal(await guided.getByLabel("Feedback on this attempt").inputValue(), "");
  await guided.getByRole("button", { name: "passed 1" }).click();
  await plain.getByText("Adjudicate").click();
  await plain.getByLabel("Reason").fill("Quite warm.");
  await plain.getByRole("button", { name: "Met", exact: true }).dblclick();
  await page.getByText("ada rules met: Quite warm.").waitFor();
  await page.getByText("With the rulings picked by hand").waitFor();
  assert.equal(await page.locator(":focus").textContent(), "Met");
  assert.equal(await guided.getByLabel("Feedback on this attempt").inputValue(), "Half a thought");
  await page.reload();
  assert.equal(await guided.getByLabel("Feedback on this attempt").inputValue(), "Half a thought");

  // What was reviewed is marked, and can be found.
  assert.equal(await page.locator(".row").getByRole("img", { name: "has ruling" }).count(), 1);
  await page.getByRole("radio", { name: "reviewed" }).check();
  assert.deepEqual(await rows(), ["c2"]);
  await page.getByRole("radio", { name: "all" }).check();
  await page.getByLabel("Search").fill("warm ada");
  assert.deepEqual(await rows(), ["c2"]);
  await accessible(page);

  await page.getByRole("link", { name: "Review" }).click();
  await page.getByText("Not blind: you have seen").waitFor();
  await page.keyboard.press("Shift+R");
  await page.getByText(/This is (skill|task-only)\. The judge/).waitFor();
});
