// The served page: it shows whichever view the address names.

let site = null;

async function showServedRun(id) {
  let view;
  const send = async (review, saved) => {
    await post("reviews", { run: view.id }, review);
    saved();
    await look();
  };
  const links = ({ about: { result } }, live) => [
    !canWrite() && el("span", { class: "quiet" }, "Read-only"),
    el("span", { class: "quiet" }, result.run),
    !live && el("a", { href: linkTo({ run: result.run, review: "first" }) }, "Review"),
    el("a", { href: linkTo({ suite: view.file }) }, "Trend"),
    view.set && runLink(view.set, "Overview"),
    storeLink(),
  ];
  const look = await watch("run", { run: id }, ({ run, file, set, folder, conditions, live }, first) => {
    if (folder) {
      const [heading, findings, ...rest] = folderView(folder, storeLink());
      showPage(
        folder.title,
        heading,
        live ? progress(conditions, { spent: folder.spent }) : findings,
        live ? liveSuites(folder) : rest,
      );
      return;
    }
    if (first) {
      const { run: exact, suite } = run.about.result;
      view = { ...runView({ place: { run: exact }, links, send: canWrite() ? send : null }), id: exact, file, set };
      showPage(suite, view.nodes);
    }
    view.show(run, live);
    if (first) view.arrive();
  });
}

const liveSuites = (folder) =>
  titled(
    "Suites",
    el(
      "ul",
      {},
      folder.rows.filter((row) => row.run).map((row) => el("li", {}, runLink(row.run, row.name))),
    ),
  );

async function showView() {
  const [run, suite, before, after] = ["run", "suite", "before", "after"].map((key) => address.get(key));
  if (site.blindRun || (run && address.has("review"))) return showQueue(site.blindRun ?? run, site);
  if (before && after) return showComparison(before, after);
  if (run) return showServedRun(run);
  return suite ? showSuite(suite) : showStore();
}

onAddress(async () => {
  visit++;
  queueKeys = null;
  const isCurrent = currentVisit();
  const heading = (links) =>
    el("header", {}, el("h1", {}, "Assay"), links && el("nav", { "aria-label": "Related pages" }, links));
  // A new token means a new server, which may be blind where the last one was not.
  if (takeToken()) lastWatched = { name: "", version: "", data: null };
  showPage("Loading", heading(), el("p", { class: "quiet loading" }, "Loading…"));
  try {
    site = await ask("site", {});
    if (isCurrent()) await showView();
  } catch (error) {
    if (isCurrent()) showPage("Not shown", heading(site && !site.blindRun && storeLink()), notice(messageOf(error)));
  }
});
