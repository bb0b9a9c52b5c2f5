// The tasks that the model asks for, and one speaker's recordings of them so far.

import { part } from "./view.js";

let prompts = [];
const takes = new Map();

/** The task to record next: its `task` name, `prompt` and `seconds`. */
export const current = () => prompts[Math.max(part("task").selectedIndex, 0)];

export function showTasks(card) {
  if (!prompts.length) {
    prompts = card.prompts;
    part("task").replaceChildren(...prompts.map(({ task }) => new Option(task, task)));
  }
  part("tasks").hidden = prompts.length < 2;
  if (prompts.length) showPrompt();
}

export function showPrompt() {
  const { prompt, seconds } = current();
  part("instruction").textContent = `Find a quiet room, and hold the phone a hand's width from your mouth. ${prompt} for ${seconds} seconds.`;
  const left = prompts.map(({ task }) => task).filter((task) => !takes.has(task));
  const done = `Recorded: ${[...takes.keys()].join(", ")}. ${left.length ? `Still to do: ${left.join(", ")}.` : "The next recording starts a new speaker."}`;
  part("tasks-done").textContent = takes.size ? done : "The model combines these tasks. Record or upload each in turn.";
  part("new-speaker").hidden = !takes.size;
}

/** The speaker's earlier recordings and this one, as one body with the query that divides it. */
export function withEarlier(task, body) {
  if (prompts.length < 2) return { body, query: [] };
  const all = new Map([...(takes.size < prompts.length ? takes : []), [task, body]]);
  const query = [...all].flatMap(([name, take]) => [["task", name], ["size", take.size]]);
  return { body: new Blob([...all.values()]), query, all };
}

/** Keeps the recordings that were scored, and moves on to a task that is left. */
export function keep(all = new Map()) {
  takes.clear();
  all.forEach((take, task) => takes.set(task, take));
  part("task").selectedIndex = Math.max(prompts.findIndex(({ task }) => !takes.has(task)), 0);
  showPrompt();
}
