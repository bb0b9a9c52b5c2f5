// The form that asks for the covariates of a recording.

import { element, part } from "./view.js";

let fields = [];

function field({ levels, accepts_other_levels: open, accepts_missing: optional }) {
  const isChoice = levels && !open;
  const input = isChoice
    ? element("select", "", new Option("", ""), ...levels.map((level) => new Option(level, level)))
    : element("input", "");
  input.required = !optional;
  input.autocomplete = "off";
  return input;
}

export function showSpeaker(card) {
  if (fields.length) return; // what was typed stays when the token is entered again
  fields = card.covariates.filter(({ role }) => role !== "file").map((covariate) => [covariate, field(covariate)]);
  part("covariates").replaceChildren(...fields.map(([{ name, accepts_missing: optional }, input]) => {
    const hint = [input.tagName === "INPUT" && card.allowed[name], optional && "may be left empty"].filter(Boolean).join("; ");
    return element("label", "", `${name} `, element("span", "quiet", hint && `(${hint})`), input);
  }));
  part("speaker").hidden = !fields.length || !card.takes_input.includes("audio");
}

/** Pairs of a name and its value. It throws an error that names the first that is needed and empty. */
export function speaker() {
  const pairs = fields.map(([{ name }, input]) => [name, input.value.trim()]);
  const empty = pairs.find(([, value], at) => !value && fields[at][1].required);
  if (empty) throw new Error(`The model also needs the speaker's ${empty[0]}. Fill it in under “About the speaker”.`);
  return pairs;
}
