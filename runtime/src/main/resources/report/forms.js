// What a reviewer types. It is kept in the browser until the server has it.

// A browser may refuse its storage, and then this keeps the texts while the tab is open.
const keptInTab = new Map();

function kept(key) {
  try {
    return keptInTab.get(key) ?? localStorage.getItem(`assay/${key}`) ?? "";
  } catch {
    return "";
  }
}

function keep(key, value) {
  try {
    if (value) localStorage.setItem(`assay/${key}`, value);
    else localStorage.removeItem(`assay/${key}`);
    keptInTab.delete(key);
  } catch {
    keptInTab.set(key, value);
  }
}

function draftField(tag, key, attributes) {
  const field = el(tag, { ...attributes, "data-key": key, input: () => keep(key, field.value) });
  field.value = kept(key);
  return field;
}

// Forgets a draft that was saved, unless more was typed meanwhile.
function clearDraft(key, saved) {
  if (kept(key) === saved) keep(key, "");
}

// A text and the buttons that send it. Each choice has a title, and `fields`, which gives what else is sent.
function reviewForm(label, key, choices, send) {
  const text = draftField("textarea", key, { "aria-label": label, placeholder: label, rows: 2 });
  const outcome = el("span", { role: "alert", class: "incomplete" });
  let sending = false;
  const submit = (fields) => async (event) => {
    // The second half of a double click may land on the form that has replaced this one.
    if (sending || event.detail > 1) return;
    sending = true;
    const saved = text.value;
    try {
      await send({ text: saved, ...fields() }, () => {
        clearDraft(key, saved);
        text.value = kept(key);
      });
      outcome.textContent = "";
    } catch (error) {
      fill(outcome, messageOf(error));
    }
    sending = false;
  };
  const buttons = choices.map(({ title, fields, before }) => [
    before,
    el("button", { "data-key": `${key}/${title}`, click: submit(fields) }, title),
  ]);
  return el("div", { class: "review" }, text, buttons, outcome);
}

const messageOf = (error) => withCommands(error instanceof Error ? error.message : String(error));

const scoreField = (key) =>
  draftField("input", key, {
    type: "number",
    min: 0,
    max: 100,
    "aria-label": "Score out of 100",
    placeholder: "0–100",
  });
