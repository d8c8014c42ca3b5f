// One suite: its results across the versions of its guidance, and how any two versions differ.

const MOST_IN_TREND = 40;

// Oldest first. A version keeps its number if the guidance goes back to it.
function versionsOf(runs) {
  return groupsOf(runs, (run) => run.version).map((own, index) => ({
    name: `v${index + 1}`,
    digest: own[0].version,
    runs: own,
    last: own.findLast((run) => run.whole) ?? own.at(-1),
  }));
}

// What the chart can show, by its title: each candidate's gain, and each condition's score.
function measuresOf(run) {
  return new Map([
    ...run.gains.map((gain) => [
      `${gain.byPreference ? "Preference for" : "Gain of"} ${gain.candidate} over ${gain.baseline}`,
      gain,
    ]),
    ...run.scores
      .filter((one) => one.score != null)
      .map((one) => [`Score of ${one.condition}`, { estimate: one.score }]),
  ]);
}

function changesSince(run, earlier) {
  return [
    earlier && run.criteria !== earlier.criteria && "cases",
    earlier && String(run.agents) !== String(earlier.agents) && "model",
  ]
    .filter(Boolean)
    .join(" and ");
}

function trendChart(dots, title, versionOf) {
  const isGain = dots[0].value.lower != null;
  const [height, ticks] = [230, isGain ? [-1, -0.5, 0, 0.5, 1] : [0, 0.25, 0.5, 0.75, 1]];
  const y = (value) => 22 + ((1 - value) / (1 - ticks[0])) * (height - 52);
  const x = (index) => `${12 + (86 * (index + 0.5)) / dots.length}%`;
  const words = (value) => (isGain ? difference(value) : percent(value.estimate));
  // A version is named at its first run, as far as the names have room.
  let labelled = -Infinity;
  const dot = ({ run, value }, index) => {
    const earlier = dots[index - 1];
    const changed = changesSince(run, earlier?.run);
    const isNamed = run.version !== earlier?.run.version && index - labelled >= dots.length / 10;
    if (isNamed) labelled = index;
    return [
      changed
        ? el("line", { class: "changed", x1: x(index - 0.5), x2: x(index - 0.5), y1: y(1), y2: y(ticks[0]) })
        : earlier &&
          el("line", {
            class: "joined",
            x1: x(index - 1),
            x2: x(index),
            y1: y(earlier.value.estimate),
            y2: y(value.estimate),
          }),
      isGain &&
        el("line", {
          class: `these ${value.verdict}`,
          x1: x(index),
          x2: x(index),
          y1: y(value.lower),
          y2: y(value.upper),
        }),
      isNamed && el("text", { class: "axis", x: x(index), y: height - 8 }, versionOf(run).name),
    ];
  };
  return el(
    "figure",
    { class: "trend" },
    el(
      "svg",
      {
        height,
        role: "img",
        "aria-label": `${title}: ${dots.map(({ run, value }) => `${versionOf(run).name} ${words(value)}`).join("; ")}`,
      },
      ticks.map((tick) => [
        el("line", { class: tick ? "tick" : "zero", x1: "12%", x2: "98%", y1: y(tick), y2: y(tick) }),
        el("text", { class: "axis", x: "6%", y: y(tick) + 4 }, isGain ? points(tick) : percent(tick)),
      ]),
      dots.map(dot),
      dots.map(({ run, value }, index) =>
        el(
          "circle",
          { cx: x(index), cy: y(value.estimate), r: 5 },
          el("title", {}, `${versionOf(run).name}, ${run.run}: ${words(value)}`),
        ),
      ),
    ),
    el(
      "figcaption",
      {},
      `Each dot is a whole run${isGain ? ", in points, with its interval" : ""}. A dashed line marks other cases or another model. To see whether two runs really differ, compare them.`,
    ),
  );
}

function trendView(runs, versionOf) {
  const whole = runs.filter((run) => run.whole);
  const titles = [...new Set(whole.toReversed().flatMap((run) => [...measuresOf(run).keys()]))];
  const holder = el("div");
  function draw(title) {
    const dots = whole.map((run) => ({ run, value: measuresOf(run).get(title) })).filter((dot) => dot.value);
    chosen.set("measure", title);
    fill(holder, trendChart(dots.slice(-MOST_IN_TREND), title, versionOf));
  }
  if (titles.length === 0) return el("p", { class: "quiet" }, "No run is whole yet.");
  draw(chosen.get("measure") ?? titles[0]);
  return [menu("What the chart shows", titles, chosen.get("measure"), draw), holder];
}

function versionTable(versions) {
  const row = (version, index) => {
    const { name, runs, last } = version;
    const earlier = versions[index - 1];
    const first = [
      when(runs[0].created),
      runs[0].revision && el("span", { class: "quiet" }, ` at ${runs[0].revision}`),
    ];
    const change =
      earlier &&
      el("a", { href: linkTo({ before: earlier.last.run, after: last.run }) }, `Compare ${name} with ${earlier.name}`);
    return [name, first, runs.length, runLink(last.run, last.live ? "in progress" : last.result), change];
  };
  return paged(versions.map(row).reverse(), 10, "versions", (rows) =>
    listTable(["version", "first run", "runs", "latest result", "comparison"], rows),
  );
}

function versionDiff(versions) {
  const holder = el("div");
  const named = (key, fallback) => versions.find((one) => one.name === address.get(key)) ?? fallback;
  const ends = () => [named("from", versions.at(-2)), named("to", versions.at(-1))];
  async function draw() {
    const [from, to] = ends();
    const content = await ask("guidance", { before: from.last.run, after: to.last.run }).then(
      ({ guidance }) => guidanceView(guidance),
      (error) => notice(messageOf(error)),
    );
    if (ends()[0] === from && ends()[1] === to) fill(holder, content);
  }
  const pick = (label, key, version) =>
    menu(
      label,
      versions.map((one) => one.name),
      version.name,
      (name) => {
        remember({ [key]: name });
        draw();
      },
    );
  draw();
  return [
    el("p", {}, "From ", pick("Earlier version", "from", ends()[0]), " to ", pick("Later version", "to", ends()[1])),
    holder,
  ];
}

async function showSuite(file) {
  const [top, changes, bottom] = [el("div"), el("div"), el("div")];
  let compared = 0;
  await watch("store", {}, (store, first) => {
    const runs = store.runs.filter((run) => run.file === file);
    const name = runs[0]?.suite ?? file;
    const ordinary = runs.filter((run) => !run.purpose).toReversed();
    const versions = versionsOf(ordinary);
    const versionOf = (run) => versions.find((one) => one.digest === run.version);
    if (first)
      showPage(
        name,
        el(
          "header",
          {},
          el("h1", {}, name),
          el("span", { class: "quiet" }, file),
          el("nav", { "aria-label": "Related pages" }, storeLink()),
        ),
        top,
        changes,
        bottom,
      );
    fill(
      top,
      storeNotices(store),
      versions.length > 0 && [
        titled("Trend", trendView(ordinary, versionOf)),
        titled("Versions of the guidance", versionTable(versions)),
      ],
    );
    if (versions.length > 1 && versions.length !== compared)
      fill(changes, titled("What changed in the guidance", versionDiff(versions)));
    compared = versions.length;
    fill(
      bottom,
      runs.length === 0
        ? notice("The store has no run of this suite.")
        : titled(
            "Runs",
            runTable(runs, { title: "version", cell: (run) => versionOf(run)?.name ?? "–" }, comparer(runs)),
          ),
    );
  });
}
