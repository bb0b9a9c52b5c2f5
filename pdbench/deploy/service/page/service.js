// Requests to the service, and the token that they carry.

const TOKEN = "pdbench-token";
// The service waits 60 s for an upload to arrive, and 30 s for it to be read.
const PATIENCE_MS = 100_000;
const PASSING = {
  408: "It took too long to send. Check the connection and try again.",
  429: "The service is busy. Try again in a moment.",
};

/** `retry` says whether the same request may succeed later. `table` holds a refused table's sheets and columns. */
export class Refusal extends Error {
  constructor(message, { retry = true, locked = false, table } = {}) {
    super(message);
    Object.assign(this, { retry, locked, table });
  }
}

/** Runs `use(localStorage)`, which a browser's privacy settings may forbid. */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

let token = stored((storage) => storage.getItem(TOKEN)) ?? "";

export const hasToken = () => Boolean(token);

export function useToken(text) {
  token = text.trim().replace(/[^ -~]/g, "?"); // a header holds only ASCII
}

export function forgetToken() {
  token = "";
  stored((storage) => storage.removeItem(TOKEN));
}

/** The service's answer. It gives up when `signal` says so, or when no answer has come in time. */
export async function ask(path, { body, headers = {}, signal } = {}) {
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), PATIENCE_MS);
  signal?.addEventListener("abort", () => request.abort());
  let response, text;
  try {
    if (token) headers = { ...headers, Authorization: `Bearer ${token}` };
    response = await fetch(path, { method: body ? "POST" : "GET", body, headers, signal: request.signal });
    text = await response.text();
  } catch {
    const cause = request.signal.aborted ? "did not answer" : "could not be reached";
    throw new Refusal(signal?.aborted ? "" : `The service ${cause}. Check the connection and try again.`);
  } finally {
    clearTimeout(timer);
  }
  return answerIn(response, text);
}

function answerIn({ ok, status }, text) {
  if (status === 401) {
    const message = token ? "That token is not the right one." : "";
    forgetToken();
    throw new Refusal(message, { locked: true });
  }
  let answer = null;
  try {
    answer = JSON.parse(text);
  } catch {
    // A proxy's own page is no JSON.
  }
  if (ok && answer) {
    if (token) stored((storage) => storage.setItem(TOKEN, token));
    return answer;
  }
  if (answer?.plain) throw new Refusal(answer.plain, { retry: false, table: answer.table });
  throw new Refusal(PASSING[status] ?? `The service failed, with status ${status}. Try again, or tell whoever runs it.`);
}
