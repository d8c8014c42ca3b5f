// Two runs as one result, as `assay compare` gives it, with the difference in their guidance.

const VARIED = [
  ["", "the guidance"],
  ["model", "the model"],
  ["agent", "the agent"],
  ["agent-version", "the agent's version"],
  ["prompt,skill,agent", "the guidance, and the agent or model"],
  ["other-skills", "the other skills"],
  ["inputs,revision", "the application"],
];

// The result tells conditions apart by their runs' ids, which would crowd out everything else.
function withShortNames({ about, attempts }, words) {
  const names = new Map(
    about.result.conditions.map(({ name, run }) => [name, `${words[run] ?? run} ${name.replace(` of ${run}`, "")}`]),
  );
  const shorten = (_, value) =>
    typeof value === "string"
      ? [...names].reduce((text, [long, short]) => text.replaceAll(long, () => short), value)
      : value;
  return {
    about: { ...JSON.parse(JSON.stringify(about), shorten), guidance: [] },
    attempts: attempts.map((attempt) => ({ ...attempt, condition: names.get(attempt.condition) })),
    followUps: [],
  };
}

async function showComparison(before, after) {
  const isCurrent = currentVisit();
  const place = Object.fromEntries(
    ["before", "after", "vary", "baseline", "candidate"].map((key) => [key, address.get(key)]),
  );
  const plans = await ask("guidance", { before, after });
  const [run, refusal] = await ask("compare", place).then(
    (data) => [data],
    (error) => [null, messageOf(error)],
  );
  if (!isCurrent()) return;

  const change = (parts) => (location.hash = linkTo({ ...place, ...parts }));
  const side = (label, names, key, other, otherNames) =>
    menu(label, [["", "those that differ"], ...names], place[key], (name) =>
      change({
        [key]: name,
        [other]: name && (place[other] ?? (otherNames.includes(name) ? name : otherNames.at(-1))),
      }),
    );
  const options = el(
    "section",
    { class: "part options", "aria-label": "What is compared" },
    el(
      "span",
      {},
      "Earlier: ",
      runLink(before),
      " ",
      side("Earlier condition", plans.before, "baseline", "candidate", plans.after),
    ),
    el(
      "span",
      {},
      "Later: ",
      runLink(after),
      " ",
      side("Later condition", plans.after, "candidate", "baseline", plans.before),
    ),
    el(
      "span",
      {},
      "Meant to differ: ",
      menu("Meant to differ", VARIED, place.vary, (vary) => change({ vary })),
    ),
  );
  const guidance = el(
    "section",
    { class: "sections" },
    fold("What changed in the guidance", () => guidanceView(plans.guidance), { open: true }),
  );
  if (!run) {
    showPage(
      "Two runs",
      el("header", {}, el("h1", {}, "Two runs"), el("nav", { "aria-label": "Related pages" }, storeLink())),
      options,
      notice(
        "They cannot be compared so. ",
        refusal,
        el("br"),
        "Here, the menus above choose the conditions and what is meant to differ.",
      ),
      guidance,
    );
    return;
  }
  const view = runView({ place, links: storeLink, send: null });
  const [heading, verdict, cases, rest] = view.nodes;
  showPage(`${run.about.result.suite}, two runs`, heading, options, verdict, cases, guidance, rest);
  view.show(withShortNames(run, { [before]: "earlier", [after]: "later" }));
  view.arrive();
}
