// What the buttons do. A recording or a file stays on the page until another replaces it.

import { obstacle, record } from "./recorder.js";
import { showAnswer } from "./result.js";
import { asCsv, save } from "./saving.js";
import { ask, forgetToken, hasToken, Refusal, useToken } from "./service.js";
import { showSpeaker, speaker } from "./speaker.js";
import { current, keep, showPrompt, showTasks, withEarlier } from "./tasks.js";
import { part, showCard, showChoices, showProblem } from "./view.js";

const TABLE = /\.(csv|tsv|txt|data|xlsx?|xlsm|parquet|pq|sav|dta)$/i;
const HINTS = {
  "table,audio": "You can upload a recording, or a table of voice measures.",
  audio: "You can upload a recording.",
  table: "This model was trained on a table of voice measures, so it cannot score a recording. Upload a table with the same columns, as CSV, Excel, Parquet, SPSS or Stata.",
};

let card = null;
/** What is to be scored: its `kind`, `body`, `title`, whether it was `recorded` here, and the `chosen` settings. */
let upload = null;
let attempt = null;

function showFailure(error) {
  part("unlock").hidden = !error.locked;
  part("forget").hidden = !hasToken();
  // A recording that was refused for a covariate can be sent again once that is corrected.
  const correctable = upload?.kind === "audio" && !part("speaker").hidden;
  part("again").hidden = !(error.retry || correctable) || error.locked;
  part("save-take").hidden = !upload?.recorded;
  part("kept").hidden = !upload && part("again").hidden;
  part("kept-name").textContent = upload ? `There is no result for ${upload.title}.${error.retry ? " It is still on this page." : ""}` : "";
  if (card) showChoices(error.table, upload?.chosen ?? {}, card);
  window.scrollTo(0, 0);
  showProblem(error.message);
}

async function start() {
  try {
    card = await ask("model");
  } catch (error) {
    showFailure(error);
    return;
  }
  const listens = card.takes_input.includes("audio");
  showCard(card);
  showSpeaker(card);
  showTasks(card);
  part("upload-hint").textContent = HINTS[card.takes_input];
  if (card.covariates.length && !listens) {
    part("upload-hint").append(` A table also needs a column for: ${card.covariates.map(({ name }) => name).join(", ")}.`);
  }
  part("unlock").hidden = part("kept").hidden = true;
  part("token").value = "";
  part("forget").hidden = !hasToken();
  part("uploader").hidden = false;
  part("recorder").hidden = !listens || Boolean(obstacle());
  showProblem(listens ? obstacle() : "");
  if (upload) send();
}

/** Runs `work` with a signal that Cancel aborts. An earlier result goes at once. */
async function whileBusy(progress, work) {
  const buttons = [part("record"), part("choose")];
  attempt = new AbortController();
  buttons.forEach((button) => (button.disabled = true));
  showProblem("");
  for (const id of ["result", "kept", "choices"]) part(id).hidden = true;
  part("progress").textContent = progress;
  part("sending").hidden = false;
  window.scrollTo(0, 0);
  try {
    return await work(attempt.signal);
  } catch (error) {
    part("sending").hidden = true;
    showFailure(error);
    return null;
  } finally {
    part("sending").hidden = true;
    buttons.forEach((button) => (button.disabled = false));
  }
}

function send() {
  const { kind, title, chosen, task } = upload;
  const { body, query: parts, all } = kind === "audio" ? withEarlier(task, upload.body) : { body: upload.body, query: [] };
  return whileBusy(`Scoring ${title}…`, async (signal) => {
    const most = card.most_bytes[kind];
    if (body.size > most) {
      const fix = kind === "table" ? "Split the table." : "Make a shorter recording.";
      throw new Refusal(`The file is larger than the ${most / 2 ** 20} MB that the service takes. ${fix}`, { retry: false });
    }
    const covariates = kind === "audio" ? speaker() : [];
    const headers = covariates.length ? { Covariates: String(new URLSearchParams(covariates)) } : {};
    const query = String(new URLSearchParams([...Object.entries(chosen), ...parts]));
    const answer = await ask(`predict/${kind}${query && `?${query}`}`, { body, headers, signal });
    part("sending").hidden = true;
    showChoices(answer.table, chosen, card);
    if (all) keep(all);
    const scored = all ? `your ${[...all.keys()].join(", ")}` : title;
    const given = covariates.map(([name, value]) => `${name} ${value || "unknown"}`).join(", ");
    showAnswer(answer, card, given ? `${scored}, with ${given}` : scored);
    part("save").onclick = () => save(asCsv(answer), `${body.name?.replace(/\.[^.]*$/, "") ?? "recording"}-scores.csv`);
  });
}

function showLevel(level) {
  part("level").firstElementChild.style.width = `${100 * level}%`;
  part("level").setAttribute("aria-valuenow", Math.round(100 * level));
}

async function listen(signal) {
  speaker(); // so that nobody holds a vowel in vain
  const [button, instruction] = [part("record"), part("instruction")];
  const [label, before] = [button.textContent, instruction.textContent];
  const { prompt, seconds } = current();
  const show = (left, level) => {
    if (signal.aborted) return;
    if (!button.classList.contains("live")) instruction.textContent = `${prompt}, now.`;
    button.classList.add("live");
    button.textContent = Math.ceil(left);
    showLevel(level);
  };
  // A question about the microphone may never be answered, and Cancel must work then too.
  const cancelled = new Promise((resolve) => signal.addEventListener("abort", () => resolve(null)));
  try {
    return await Promise.race([cancelled, record(seconds, show, signal)]);
  } finally {
    button.classList.remove("live");
    [button.textContent, instruction.textContent] = [label, before];
    showLevel(0);
  }
}

function kindOf(file) {
  const takes = card.takes_input;
  if (takes.length === 1) return takes[0];
  return TABLE.test(file.name) || file.type.startsWith("text/") ? "table" : "audio";
}

part("record").onclick = async () => {
  upload = null;
  const { task } = current();
  const body = await whileBusy("Recording…", listen);
  if (!body) return;
  const time = new Date().toLocaleTimeString([], { hour: "2-digit", minute: "2-digit", second: "2-digit" });
  upload = { kind: "audio", body, title: `your recording of ${time}`, recorded: true, task, chosen: {} };
  send();
};
part("choose").onclick = () => part("file").click();
part("file").onchange = ({ target }) => {
  const [file] = target.files;
  if (!file) return;
  upload = { kind: kindOf(file), body: file, title: file.name, task: current()?.task, chosen: {} };
  target.value = "";
  send();
};
part("choices").onchange = ({ target }) => {
  // Another sheet has other columns.
  const chosen = { ...(target.name === "sheet" ? {} : upload.chosen), [target.name]: target.value };
  upload.chosen = Object.fromEntries(Object.entries(chosen).filter(([, value]) => value));
  send();
};
part("speaker").onsubmit = (event) => event.preventDefault();
part("task").onchange = showPrompt;
part("new-speaker").onclick = () => {
  part("result").hidden = true;
  keep();
};
part("cancel").onclick = () => attempt.abort();
part("again").onclick = () => (upload ? send() : start());
part("save-take").onclick = () => save(upload.body, "recording.wav");
part("unlock").onsubmit = (event) => {
  event.preventDefault();
  useToken(part("token").value);
  start();
};
part("forget").onclick = () => {
  forgetToken();
  location.reload();
};

start();
