// The parts of the page around a result. Everything is put on the page as text, and never as markup.

export const part = (id) => document.getElementById(id);
export const capital = (text) => text[0].toUpperCase() + text.slice(1);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function define(list, pairs) {
  list.replaceChildren(...pairs.flatMap(([term, text]) => [element("dt", "", term), element("dd", "", text)]));
}

export function showProblem(text) {
  part("problem").textContent = text && capital(text);
  part("problem").hidden = !text;
  if (text) part("problem").scrollIntoView({ block: "nearest" });
}

export function showCard(card) {
  define(part("facts"), [
    ["Model", card.entry],
    ["Trained on", card.trained_on],
    ["Tested by", card.validation.description],
    ...(card.takes_input.includes("table") ? [["Columns of a table", [...new Set([...card.features, ...card.covariates].map(({ name }) => name))].join(", ")]] : []),
    ["Limits", [...card.remarks, "Other microphones, rooms, languages or ages than in training can shift a score."].join(" ")],
  ]);
  part("about").hidden = false;
}

/** Offers a table's sheets and columns. `chosen` holds what the user has chosen so far. */
export function showChoices(table, chosen, card) {
  const form = part("choices");
  const { sheets = [], columns = [] } = table ?? {};
  const named = (names) => names.map((name) => [name, name]);
  const ofColumns = (none) => (columns.length ? [["", "As in training"], ["none", none], ...named(columns)] : []);
  const options = {
    sheet: sheets.length > 1 ? [...(table.sheet ? [] : [["", "Choose a sheet"]]), ...named(sheets)] : [],
    subject: ofColumns("None: score each row alone"),
    case: card.data.cases ? ofColumns("None: each row is a case") : [],
  };
  for (const [name, pairs] of Object.entries(options)) {
    const select = form.elements[name];
    select.replaceChildren(...pairs.map(([value, text]) => new Option(text, value)));
    select.value = chosen[name] ?? (name === "sheet" && table?.sheet ? table.sheet : "");
    select.parentElement.hidden = !pairs.length;
  }
  form.hidden = !Object.values(options).some((pairs) => pairs.length);
}
