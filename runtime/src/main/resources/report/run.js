// One run: its verdict or its progress, its cases, and the details.

// `place` is the part of the address that names the run. `links` gives the heading's links, and `send` takes a review.
function runView({ place, links, send }) {
  const [top, bottom, cases] = [el("div"), el("div"), grid()];
  const heading = el("header");
  const drawn = new Map();
  const redraw = (holder, data, content) => {
    const text = JSON.stringify(data);
    if (drawn.get(holder) !== text) fill(holder, content());
    drawn.set(holder, text);
  };

  function show(run, live = false) {
    const { result, design, explanations } = run.about;
    const view = { id: result.run, result, explanations, redacted: result.redacted, place, send, live };
    redraw(heading, [design, live], () => [
      el("h1", {}, result.suite),
      el("span", { class: "quiet" }, design, result.redacted && " · redacted"),
      el("nav", { "aria-label": "Related pages" }, links(run, live)),
    ]);
    redraw(top, [run.about, live], () =>
      live
        ? progress(result.conditions, run.about)
        : [overview(run, place), result.triggers && triggerTables(result.triggers, result.redacted)],
    );
    cases.show(run, view);
    redraw(bottom, [run.about, live], () => !live && details(run));
  }

  return { nodes: [heading, top, cases.section, bottom], show, arrive: cases.arrive };
}

// There is no verdict until the end. Stopping on one that looks good would make its interval untrue.
function progress(conditions, { cost = "", spent }) {
  const [made, unrun, errored] = ["attempts", "unrun", "errored"].map((key) => sum(conditions, (one) => one[key]));
  return el(
    "section",
    { class: "summary", "aria-label": "Progress" },
    el(
      "p",
      { class: "verdict" },
      `In progress: ${made} of ${plural(made + unrun, "attempt")} made`,
      errored > 0 && `, of which ${errored} errored`,
    ),
    el("progress", { value: made, max: made + unrun, "aria-label": "Attempts made" }),
    el("p", { class: "remark" }, "This page updates by itself, and gives the verdict when the run ends."),
    el(
      "div",
      { class: "tiles" },
      tile(
        "Spent so far",
        el("b", {}, cost),
        " ",
        el("span", { class: "quiet" }, spent || (cost ? "" : "Not reported.")),
      ),
    ),
  );
}
