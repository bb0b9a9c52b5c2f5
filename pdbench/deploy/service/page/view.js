// Puts the service's answers on the page, always as text and never as markup.

const MOST_LINES = 200;
let [negatives, positives] = ["controls", "patients"];

export const part = (id) => document.getElementById(id);
const percent = (share) => `${Math.round(100 * share)}%`;
const capital = (text) => text[0].toUpperCase() + text.slice(1);

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function define(list, pairs) {
  list.replaceChildren(...pairs.flatMap(([term, text]) => [element("dt", term), element("dd", text)]));
}

export function showProblem(text) {
  part("problem").textContent = text && capital(text);
  part("problem").hidden = !text;
  if (text) part("problem").scrollIntoView({ block: "nearest" });
}

export function showCard(card) {
  const { data, validation } = card;
  const { auc } = validation.scores;
  if (data.classes.length) [negatives, positives] = data.classes.map((name) => `${name} subjects`);
  part("low-end").textContent = `0: like the ${negatives}`;
  part("high-end").textContent = `1: like the ${positives}`;
  const name = data.subset ? `${data.name} (${data.subset})` : data.name;
  define(part("facts"), [
    ["Model", card.entry],
    ["Trained on", `${name}: ${data.recordings} recordings of ${data.subjects} people, ${data.patients} of them ${positives}`],
    ["Tested by", validation.description],
    ...(auc ? [["AUC", `${auc.value.toFixed(2)} (95% interval ${auc.low.toFixed(2)} to ${auc.high.toFixed(2)})`]] : []),
    ...(card.takes_input.includes("table") ? [["Columns of a table", card.features.map(({ name }) => name).join(", ")]] : []),
    ["Limits", [...card.remarks, "Other microphones, rooms, languages or ages than in training can shift a score."].join(" ")],
  ]);
  part("about").hidden = false;
}

export function showAnswer(answer) {
  const bySubject = answer.subjects.length > 0;
  const scored = bySubject ? answer.subjects : answer.rows;
  part("single").hidden = scored.length > 1;
  part("far").hidden = !answer.rows.some((row) => row.outside_range.length);
  part("several").hidden = scored.length === 1;
  if (scored.length === 1) showOne(scored[0], answer.threshold);
  else showSeveral(scored, answer, bySubject);
  part("more").textContent =
    scored.length > MOST_LINES ? `These are the first ${MOST_LINES} of ${scored.length}. pdbench predict lists them all.` : "";
  const meanings = { sensitivity: `of ${positives} scored above the threshold`, specificity: `of ${negatives} did not` };
  define(part("tested"), Object.entries(meanings).filter(([name]) => answer.tested[name]).map(([name, meaning]) => {
    const { value, low, high } = answer.tested[name];
    return [`${capital(name)} ${percent(value)}`, `${meaning} (95% interval ${percent(low)} to ${percent(high)})`];
  }));
  part("notes").replaceChildren(...answer.notes.map((note) => element("li", note)));
  part("result").hidden = false;
  part("result").focus({ preventScroll: true });
  window.scrollTo(0, 0);
}

function showOne({ probability, above_threshold: above }, threshold) {
  part("score").textContent = probability.toFixed(2);
  part("side").textContent = `is the model's score, ${above ? "above" : "not above"} its threshold of ${threshold.toFixed(2)}. It is not the chance of having a disease.`;
  part("score-mark").style.left = percent(probability);
  part("threshold-mark").style.left = percent(threshold);
}

function showSeveral(scored, answer, bySubject) {
  const line = (tag, cells) => element("tr", ...cells.map((cell) => element(tag, cell)));
  const name = (item) => item.subject ?? item.file ?? String(item.row + 1);
  const far = new Set(answer.rows.filter((row) => row.outside_range.length).map(name));
  const { tHead, tBodies } = part("several").firstElementChild;
  tHead.replaceChildren(line("th", [bySubject ? "Subject" : "Recording", "Score", `Above ${answer.threshold.toFixed(2)}`, "Range"]));
  tBodies[0].replaceChildren(...scored.slice(0, MOST_LINES).map((item) =>
    line("td", [name(item), item.probability.toFixed(2), item.above_threshold ? "yes" : "no", far.has(name(item)) ? "far outside" : "usual"])));
}
