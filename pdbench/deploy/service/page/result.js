// Shows an answer: one prediction on a scale, or a table of them.

import { define, element, part } from "./view.js";

const SHARES = ["sensitivity", "specificity", "balanced_accuracy"];
const percent = (share) => `${Math.round(100 * share)}%`;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const fixed = (value, decimals) => value.toFixed(decimals).replace(/^-(?=[0.]*$)/, "");
const rounded = (value, card) => fixed(value, Math.max(card.output_decimals - 1, 0));
const idOf = (item) => JSON.stringify([item.subject, item.case]);

/** `title` names the recording or the file that was scored. */
export function showAnswer(answer, card, title) {
  const unit = answer.cases.length ? "case" : answer.subjects.length ? "subject" : "recording";
  const scored = { case: answer.cases, subject: answer.subjects, recording: answer.rows }[unit];
  const far = answer.rows.filter((row) => row.outside_range.length);
  const list = (id, lines) => part(id).replaceChildren(...lines.map((line) => element("li", "", line)));
  const who = scored.length === 1 && answer.table ? `${nameOf(scored[0], unit)} in ` : "";
  part("result-title").textContent = `Result for ${who}${title}`;
  part("by").textContent = `By ${card.entry}, trained on ${card.data.name}.`;
  const which = answer.rows.length === 1 ? "This voice is" : `${far.length} of ${answer.rows.length} recordings ${far.length === 1 ? "is" : "are"}`;
  part("far").textContent = far.length ? `${which} unlike those the model learned from, so the score means little there.` : "";
  list("cautions", answer.cautions);
  list("notes", answer.notes.filter((note) => !answer.cautions.includes(note)));
  part("meaning").textContent = answer.meaning;
  part("single").hidden = scored.length > 1;
  part("several").hidden = scored.length === 1;
  part("result").hidden = false;
  if (scored.length === 1) showOne(scored[0], card);
  else showSeveral(scored, unit, answer, card);
  showTested(answer.tested, card);
  part("result").focus({ preventScroll: true });
  window.scrollTo(0, 0);
}

function nameOf(item, unit) {
  const own = item.file ?? item.name ?? `row ${item.row + 1}`;
  const names = unit === "recording" ? [item.subject, own] : [item.subject, item.case];
  return [...new Set(names.filter((name) => name !== undefined))].join(", ");
}

function showTested(tested, card) {
  define(part("tested"), card.metrics.map(({ name, title, meaning }) => {
    const shown = SHARES.includes(name) ? percent : (value) => fixed(value, 2);
    const { value, low, high } = tested[name];
    return [`${title} ${shown(value)}`, `${meaning} (95% interval ${shown(low)} to ${shown(high)})`];
  }));
}

/** A bar with marks at shares of its length. */
function scale(marks) {
  const bar = element("div", "scale");
  bar.ariaHidden = "true";
  for (const [className, share] of Object.entries(marks)) {
    bar.appendChild(element("span", className)).style.left = percent(Math.min(Math.max(share, 0), 1));
  }
  return bar;
}

const ends = (...texts) => element("p", "ends quiet", ...texts.map((text) => element("span", "", text)));

function showOne(item, card) {
  const { classes, quantity, label_range: [low, high] } = card.data;
  const values = card.outputs.map((column) => item[column]);
  let [score, side, scales] = [rounded(values[0], card), "", []];
  if ("predicted_class" in item) {
    [score, side] = [item.predicted_class, "is the class with the highest score."];
    scales = classes.flatMap((name, at) => [ends(name, rounded(values[at], card)), scale({ mark: values[at] })]);
  } else if ("above_threshold" in item) {
    const [negative, positive] = classes.length ? classes : ["controls", "patients"];
    side = `is the model's score, ${item.above_threshold ? "above" : "not above"} its threshold of ${rounded(card.threshold, card)}.`;
    scales = [scale({ threshold: card.threshold, mark: values[0] }), ends(`0: like ${negative}`, `1: like ${positive}`)];
  } else {
    side = `is the model's estimate of ${quantity || "the score"}.`;
    scales = [scale({ mark: (values[0] - low) / (high - low) }), ends(`${rounded(low, card)}: lowest in training`, `${rounded(high, card)}: highest`)];
  }
  part("score").textContent = score;
  part("side").textContent = side;
  part("scales").replaceChildren(...scales);
}

function showSeveral(scored, unit, answer, card) {
  const { classes, quantity } = card.data;
  const farIds = new Set(answer.rows.filter((row) => row.outside_range.length).map(idOf));
  const isFar = (item) => (unit === "recording" ? item.outside_range.length : farIds.has(idOf(item)));
  const first = { case: "Subject, case", subject: "Subject", recording: answer.table?.named_by ?? "Recording" }[unit];
  const columns = [[first, (item) => nameOf(item, unit)]];
  if ("predicted_class" in scored[0]) columns.push(["Class", (item) => item.predicted_class]);
  card.outputs.forEach((column, at) => {
    columns.push([card.outputs.length > 1 ? classes[at] : quantity || "Score", (item) => rounded(item[column], card)]);
  });
  if ("above_threshold" in scored[0]) {
    columns.push([`Above ${rounded(card.threshold, card)}`, (item) => (item.above_threshold ? "yes" : "no")]);
  }
  if (farIds.size) columns.push(["Range", (item) => (isFar(item) ? "far outside" : "usual")]);

  const line = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const table = part("several").querySelector("table");
  table.tHead.replaceChildren(line("th", columns.map(([heading]) => heading)));
  table.tBodies[0].replaceChildren(...scored.map((item) => line("td", columns.map(([, cell]) => cell(item)))));
  const box = table.parentElement;
  box.scrollTo(0, 0);
  const source = unit === "recording" ? "each scored alone" : `from ${counted(answer.rows.length, "recording")}`;
  const by = unit === "subject" && answer.table?.subject ? `, by the column “${answer.table.subject}”` : "";
  const overflows = box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth;
  part("count").textContent = `${counted(scored.length, unit)}, ${source}${by}.${overflows ? " Scroll the table to see all of it." : ""}`;
}
