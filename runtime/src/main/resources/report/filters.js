// Which cases the grid shows. Whatever narrows it is named above it, in a line that stays in view.

const hasStatus = (row, test) => row.attempts.some((attempt) => test(statusOf(attempt)));
const hasPair = (row, ...outcomes) => row.pairs.some((pair) => outcomes.includes(pair.outcome));
const reviewsIn = (row) => [
  ...[...row.attempts, ...row.followUps].flatMap(reviewsOf),
  ...row.pairs.filter((pair) => pair.picked).map((pair) => ({ ...pair.picked, kind: "choice" })),
];

const FILTERS = new Map(
  Object.entries({
    all: () => true,
    worse: (row) => row.worse.length > 0,
    failed: (row) => hasStatus(row, (status) => status === "failed") || hasPair(row, "loss"),
    errored: (row) => hasStatus(row, isError) || hasPair(row, "no-result"),
    different: (row) =>
      new Set(
        row.cells
          .map(meanScore)
          .filter((score) => score != null)
          .map(percent),
      ).size > 1 || hasPair(row, "win", "loss"),
    reviewed: (row) => reviewsIn(row).length > 0,
  }),
);

const NO_FILTER = { filter: "", tag: "", search: "" };

// Words, and phrases in quotation marks. A text must have them all.
const searchTerms = (search) =>
  [...searchable(search ?? "").matchAll(/"([^"]+)"?|[^\s"]+/g)].map((found) => found[1] ?? found[0]);

// A phrase is found as it is rendered, and as a phone types it.
const searchable = (text) => text.toLowerCase().replace(/[*`]/g, "").replace(/[“”]/g, '"').replace(/[‘’]/g, "'");

function searchedText(row) {
  const ofAttempt = (attempt) => [
    attempt.answer,
    reasonsOf(attempt).map((reason) => `${reason.lead} ${reason.text}`),
    attempt.files?.map((file) => [file.path, file.text, file.diff]),
    attempt.images?.map((image) => image.name),
    attempt.steps?.map((step) => [step.tool, step.text]),
  ];
  const reviews = reviewsIn(row).map((review) => [review.kind, review.by, review.text]);
  return (row.text ??= searchable(
    [row.id, row.label, row.task, row.tags, row.attempts.map(ofAttempt), reviews].flat(Infinity).join("\n"),
  ));
}

// The test of a row that the address asks for.
function rowFilter() {
  const [filter, tag, terms] = [
    FILTERS.get(address.get("filter") ?? "all"),
    address.get("tag"),
    searchTerms(address.get("search")),
  ];
  return (row) =>
    (!filter || filter(row)) &&
    (!tag || row.tags.includes(tag)) &&
    terms.every((term) => searchedText(row).includes(term));
}

function filterControls(tags, changed) {
  const set = (key) => (value) => {
    remember({ [key]: value === "all" && key === "filter" ? "" : value });
    changed();
  };
  const radio = (name) =>
    el(
      "label",
      {},
      el("input", {
        type: "radio",
        name: "filter",
        value: name,
        checked: name === (address.get("filter") ?? "all"),
        change: () => set("filter")(name),
      }),
      name,
    );
  return [
    el("div", { role: "radiogroup", "aria-label": "Show" }, [...FILTERS.keys()].map(radio)),
    tags.length > 0 && menu("Tag", [["", "any tag"], ...tags], address.get("tag"), set("tag")),
    el("input", {
      type: "search",
      "aria-label": "Search",
      placeholder: "Search words, tags, files",
      value: address.get("search"),
      input: (event) => set("search")(event.target.value),
    }),
  ];
}

// The filters that are on, in words.
function activeFilters() {
  const [filter, tag, search] = Object.keys(NO_FILTER).map((key) => address.get(key));
  return [
    FILTERS.has(filter ?? "") && filter !== "all" && filter,
    tag && `tag ${tag}`,
    search?.trim() && `“${search.trim()}”`,
  ].filter(Boolean);
}

// The line that names them. It is empty if none is on.
function filterLine(line, shown, all, names, clear) {
  line.hidden = names.length === 0;
  fill(
    line,
    names.length > 0 && [
      el("span", {}, `Only ${shown} of ${all}: ${names.join(", ")}`),
      el("button", { click: clear }, "Show all"),
    ],
  );
}
