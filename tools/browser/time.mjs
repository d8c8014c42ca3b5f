// Prints the milliseconds from opening a report until a case has been opened in it.
import { open } from "./open.mjs";

const { browser, page, started } = await open(process.argv[2]);
await page.locator(".row .case").first().click();
await page.locator(".attempt").first().waitFor();
console.log(Math.round(performance.now() - started));
await browser.close();
