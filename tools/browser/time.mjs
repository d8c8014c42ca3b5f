// Prints the milliseconds from opening an address until its first row can be used. A case's row is also opened.
import { visit } from "./visit.mjs";

const url = process.argv[2];
await visit(url, async (page) => {
  const started = performance.now();
  await page.goto(url);
  await page.locator(".row").first().waitFor();
  // A store is not usable while some of its runs are still being read.
  await page.locator(".notice").waitFor({ state: "detached" });
  if ((await page.locator(".grid").count()) > 0) {
    await page.locator(".row .case").first().click();
    await page.locator(".attempt").first().waitFor();
  }
  console.log(Math.round(performance.now() - started));
});
