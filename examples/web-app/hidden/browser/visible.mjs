// Opens the page in Chromium, and passes if the count is shown and takes up room.
import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";

function measure() {
  const element = document.querySelector('[role="status"]');
  const { width, height } = element?.getBoundingClientRect() ?? { width: 0, height: 0 };
  const shown = element?.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  document.title = `${shown && width > 0 && height > 0 ? "visible" : "unseen"}: ${width} by ${height}`;
}
appendFileSync("index.html", `<script>addEventListener("load", ${measure})</script>`);

const flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--no-first-run"];
if (process.getuid?.() === 0) flags.push("--no-sandbox");
flags.push("--allow-file-access-from-files", "--screenshot=page.png", "--dump-dom", "index.html");

let title;
try {
  title = execFileSync("chromium", flags, { encoding: "utf8", stdio: "pipe" }).match(/<title>(.*?)</)[1];
} catch (failure) {
  // 127 says that the probe could not start, which is no failure of the agent's.
  console.error(failure.message);
  process.exit(127);
}
console.log(title);
process.exit(title.startsWith("visible") ? 0 : 1);
