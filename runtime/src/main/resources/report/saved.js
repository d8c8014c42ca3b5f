// A saved page: one run, several, or the overview of a folder with its runs.

const folderData = JSON.parse(document.getElementById("folder")?.textContent ?? "null");
const runScripts = [...document.querySelectorAll("script.run")];
const parsedRuns = new Map();

// A folder may have hundreds of runs, so only one that is opened is parsed.
const savedRun = (index) =>
  parsedRuns.get(index) ?? parsedRuns.set(index, JSON.parse(runScripts[index].textContent ?? "")).get(index);

// A folder's runs are in the order of their rows.
const savedIds = folderData
  ? folderData.rows.filter((row) => row.link).map((row) => row.run)
  : runScripts.map((_, index) => savedRun(index).about.result.run);

function showSavedRun(index) {
  const run = savedRun(index);
  const id = savedIds[index];
  const several = !folderData && savedIds.length > 1;
  const choices = () => savedIds.map((one, at) => [one, `${savedRun(at).about.result.suite} ${one}`]);
  const links = () => [
    folderData && el("a", { id: "back", href: "#" }, "← Overview"),
    several
      ? menu("Run", choices(), id, (other) => (location.hash = linkTo({ run: other })))
      : el("span", { class: "quiet" }, id),
  ];
  const view = runView({ place: { run: id }, links, send: null });
  showPage(run.about.result.suite, view.nodes);
  view.show(run);
  return view;
}

onAddress((left) => {
  const asked = address.get("run");
  const index = savedIds.indexOf(asked);
  const missing = asked && index < 0 && notice(`This page does not hold run ${asked}.`);
  scrollTo(0, 0);
  if (folderData && !runScripts[index]) {
    showPage(folderData.title, missing, folderView(folderData));
    document.getElementById(`row-${left?.get("run")}`)?.focus();
    return;
  }
  if (missing) remember({ case: "", attempt: "" });
  const view = showSavedRun(index < 0 ? savedIds.length - 1 : index);
  if (missing) page.prepend(missing);
  if (left) /** @type {HTMLElement | null} */ (page.querySelector("nav a, nav select"))?.focus();
  view.arrive();
});
