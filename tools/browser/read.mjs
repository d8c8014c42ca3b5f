// A reader's visit to the files that PageTest saves: two runs in one report, and the overview of a folder.
import assert from "node:assert/strict";
import { accessible, accessibleEverywhere, inView, visit } from "./visit.mjs";

const [report, overview, redacted] = process.argv.slice(2);

await visit(report, async (page, openAnother) => {
  const rows = () => page.locator(".row .case").allTextContents();
  const row = (name) => page.locator(".row", { has: page.getByRole("button", { name, exact: true }) });
  const narrowest = () =>
    page.locator(".row .cell").evaluateAll((cells) => Math.min(...cells.map((cell) => cell.offsetWidth)));
  const search = page.getByLabel("Search");
  await page.goto(report);

  // Errors are counted apart, say whose they are, and explain the headline.
  assert.match(
    await page.locator(".headline").innerText(),
    /But there is no score for 1 case under b-skill\. That is no failure/,
  );
  assert.match(await page.locator("thead th", { hasText: "b-forced" }).innerText(), /2 passed\s+5 failed\s+1 errored/);
  assert.match(await page.locator("thead th", { hasText: "a-plain" }).innerText(), /7 passed\s+1 grading errored/);
  assert.match(await row("crash").locator(".why").innerText(), /^b-skill · Errored: .*boom$/);
  assert.match(await row("unjudged").locator(".why").innerText(), /^a-plain · The judge errored, not the agent: /);
  assert.match(await row("w1").locator(".why").innerText(), /^a-skill · Failed: Is kind\./);

  // The worse cases are one click away, and the filter stays in sight.
  await page.getByRole("link", { name: "Show all 5 cases" }).click();
  assert.deepEqual(await rows(), ["w1", "w2", "w3", "w4", "w5"]);
  for (const name of ["w1", "w2", "w3"]) await row(name).getByRole("button").click();
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight - 2 * innerHeight));
  assert.ok(await inView(page.getByText("Only 5 of 8 cases: worse")));
  await page.getByRole("button", { name: "Show all" }).click();
  await page.getByRole("radio", { name: "errored" }).check();
  assert.deepEqual(await rows(), ["crash", "unjudged"]);
  await page.getByRole("radio", { name: "all" }).check();
  for (const [words, found] of [
    ["task w2", ["w2"]],
    ["urgent boom", ["crash"]],
    ["notes.md", ["rich"]],
    ["“Tokens replace” A-17", ["rich"]],
    ['"w2 task"', []],
  ]) {
    await search.fill(words);
    assert.deepEqual(await rows(), found, words);
  }

  // A link that is pasted into the tab opens on its attempt, whatever filter was on.
  await page.goto(`${report}#search=nothing&attempt=w5.b-forced.1`);
  assert.equal(await search.inputValue(), "");
  assert.deepEqual(await page.locator(".column h3").allTextContents(), ["b-plain", "b-forced"]);
  assert.ok(await inView(page.locator(".linked h3")));
  await row("w5").locator(".cell").nth(1).click();
  assert.deepEqual(await page.locator(".column h3").allTextContents(), ["a-plain", "a-skill"]);
  await page.goto(`${report}#case=gone`);
  await page.getByText("This run has no case gone.").waitFor();

  // Work is shown as work, and stays inert.
  await page.goto(`${report}#case=rich`);
  const attempt = page.locator(".attempt").first();
  const answer = attempt.locator(".work").first();
  assert.equal(await answer.locator(".heading").textContent(), "Summary");
  assert.equal(await answer.locator("table strong").textContent(), "bold");
  assert.equal(await answer.locator('pre [data-token="keyword"]').first().textContent(), "def");
  assert.match(
    await answer.innerText(),
    /<\/script><img src=x onerror=alert\(1\)>␛.*a link \(https:\/\/a\.test\/\).*\[image: a pixel \(https:\/\/a\.test\/p\.png\)]/s,
  );
  assert.equal(await page.locator(".text :is(a, img, script, iframe)").count(), 0);
  await answer.getByRole("button", { name: "Source" }).click();
  assert.match(await answer.locator("pre").textContent(), /^# Summary/);
  assert.ok(await attempt.locator("img").evaluate((image) => image.decode().then(() => image.naturalWidth > 0)));
  await attempt.getByText("app.py", { exact: true }).click();
  assert.equal(await attempt.locator('ins [data-token="number"]').textContent(), "2");
  await attempt.getByText("letter.docx").click();
  await attempt.getByText("Dear reader").waitFor();

  // A reason leads to its quote: in a file that was folded, and in a tool call.
  await attempt.getByRole("button", { name: /The notes have it/ }).click();
  assert.equal(await page.locator("mark:focus").textContent(), "Tokens");
  assert.equal((await attempt.locator(".markdown mark").allTextContents()).join(""), "Tokens replace keyseverywhere");
  assert.ok(await inView(page.locator("mark:focus")));
  await attempt.getByRole("button", { name: /It looked/ }).click();
  assert.equal(await page.locator("mark:focus").textContent(), "order A-17");
  assert.deepEqual(await attempt.locator(".conversation > li > b, .conversation summary b").allTextContents(), [
    "user",
    "agent",
    "find",
    "agent",
  ]);

  // Six conditions are readable on a laptop and on a phone.
  assert.ok((await narrowest()) >= 150);
  await accessibleEverywhere(page, async () => assert.ok((await narrowest()) >= 150));

  const other = await openAnother();
  await other.goto(await attempt.getByRole("link", { name: "Link to this attempt" }).evaluate((link) => link.href));
  assert.ok(await inView(other.locator(".linked h3", { hasText: "a-plain" })));

  // Another run keeps no filter of this one's. Its many crashes do not look like its many failures.
  await page.getByLabel("Tag").selectOption("urgent");
  await page.getByLabel("Run", { exact: true }).selectOption({ index: 0 });
  await row("crashes").waitFor();
  const counts = (name) =>
    row(name)
      .locator(".marked")
      .evaluateAll((all) => all.map((one) => `${one.firstChild.title} ${one.lastChild.data.trim()}`));
  assert.deepEqual([await counts("crashes"), await counts("fails")], [["errored 11"], ["failed 11"]]);

  await page.goto(`${redacted}#case=rich`);
  await page.locator(".attempt").first().waitFor();
  assert.doesNotMatch(await page.locator("main").innerText(), /Summary|Tokens|notes\.md/);

  await page.goto(overview);
  const names = () => page.locator(".skills tbody .name:visible").allTextContents();
  assert.deepEqual(await names(), ["tested", "idle", "</script><img src=x>"]);
  await accessible(page);
  await page.locator(".skills a").last().focus();
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "</script><img src=x>" }).waitFor();
  assert.deepEqual(await rows(), ["only"]);
  // The focus is on the way back, and then on the row that was left.
  await page.keyboard.press("Enter");
  assert.equal(await page.locator(".skills a:focus").textContent(), "</script><img src=x>");
  await page.getByLabel("Finding", { exact: true }).selectOption("has no cases");
  assert.deepEqual(await names(), ["idle"]);
});
