// What the reader has chosen lives in the address's fragment, so it survives a reload and can be linked.

const folderData = JSON.parse(document.getElementById("folder")?.textContent ?? "null");
const runScripts = [...document.querySelectorAll("script.run")];
const parse = (script) => JSON.parse(script.textContent);
// A folder may have hundreds of runs, so only the one that is opened is parsed.
let runs = folderData ? [] : runScripts.map(parse);
let state = new URLSearchParams(location.hash.slice(1));

function remember(key, value) {
  if (value) state.set(key, value);
  else state.delete(key);
  history.replaceState(null, "", `#${state}`);
}

// Gives the reason if the review is refused.
async function send(review) {
  try {
    const headers = { "Content-Type": "application/json", "X-Assay-Token": state.get("token") ?? "" };
    const reply = await fetch("reviews", { method: "POST", headers, body: JSON.stringify(review) });
    if (!reply.ok) return await reply.text();
  } catch {
    return "The server is not there any more. Start `assay serve` again.";
  }
  remember("slot", review.blind ? "" : review.slot);
  location.reload();
  return "";
}

function openCase(id) {
  for (const key of ["filter", "tag", "search"]) remember(key, "");
  remember("case", id);
  render('[aria-expanded="true"]');
}

function render(focus) {
  const run = runs.find((one) => one.about.result.run === state.get("run")) ?? runs.at(-1);
  const { suite, run: id, redacted } = run.about.result;
  const view = { state, remember, send, review: run.review, blind: run.review && state.has("blind") };
  const choose = (key, selector, read) => (event) => {
    remember(key, read(event.target));
    render(selector);
  };
  const options = runs.map(({ about: { result } }) => el("option", { value: result.run, selected: result.run === id }, `${result.suite} ${result.run}`));
  document.title = `${suite} · Assay`;
  const header = el(
    "header",
    {},
    el("h1", {}, suite),
    el("span", { class: "quiet" }, run.about.design, redacted && " · redacted"),
    folderData && el("a", { id: "back", href: "#" }, "← Overview"),
    runs.length > 1 ? el("select", { id: "run", "aria-label": "Run", change: choose("run", "#run", (select) => select.value) }, options) : el("span", { class: "quiet" }, id),
    run.review &&
      el("label", {}, el("input", { id: "blind", type: "checkbox", checked: view.blind, change: choose("blind", "#blind", (box) => (box.checked ? "1" : "")) }), " Review blind"),
  );
  const { triggers } = run.about.result;
  const picks = triggers ? [triggerTables(triggers, redacted)] : [];
  const sections = view.blind ? [grid(run, view)] : [overview(run, openCase), ...picks, grid(run, view), details(run)];
  document.getElementById("page")?.replaceChildren(header, ...sections);
  if (focus) document.querySelector(focus)?.focus();
}

// Shows the overview, or the run that the address names. The runs are in the order of their rows.
function navigate(event) {
  const left = state.get("run");
  state = new URLSearchParams(location.hash.slice(1));
  const index = folderData.rows.filter((row) => row.link).findIndex((row) => row.run === state.get("run"));
  if (runScripts[index]) {
    runs = [parse(runScripts[index])];
    render(event && "#back");
    scrollTo(0, 0);
  } else {
    document.title = `${folderData.title} · Assay`;
    document.getElementById("page")?.replaceChildren(...folderView(folderData, { state, remember }));
    document.getElementById(`row-${left}`)?.focus();
  }
}

if (folderData) {
  addEventListener("hashchange", navigate);
  navigate();
} else {
  render();
}
