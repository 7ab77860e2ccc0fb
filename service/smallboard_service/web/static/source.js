// The source of answers: the server. A published site has another module in this one's place.

import { ServiceError, unanswered } from "./errors.js";

const PROBE_MILLISECONDS = 2000;
const PATIENCE_MILLISECONDS = 6000;

/** On a published site, its `title` and the `link` to show where none is given. */
export const site = undefined;

/** Yields the replies of a method. Aborting `signal` stops the search, and no reply follows. */
export async function* replies(method, request, signal) {
  const token = sessionStorage.getItem("token");
  const headers = { "content-type": "application/json" };
  if (token) headers.authorization = `Bearer ${token}`;
  // A call may be silent for as long as it searches, so only a probe can tell that a server hangs.
  const hung = new AbortController();
  const probing = setInterval(() => probe().catch(() => hung.abort()), PROBE_MILLISECONDS);
  try {
    const response = await fetch(`v1/${method}`, {
      method: "POST",
      headers,
      body: JSON.stringify(request),
      signal: AbortSignal.any([signal, hung.signal]),
    });
    for await (const line of lines(response.body)) {
      signal.throwIfAborted();
      const reply = JSON.parse(line, withKomi(request.options?.komi ?? 0));
      if (reply.error) throw new ServiceError(reply.error);
      yield reply;
    }
  } catch (error) {
    throw error instanceof ServiceError ? error : unanswered();
  } finally {
    clearInterval(probing);
  }
}

/** Who wins by a value's scores depends on the komi that it was asked with, so it keeps that. */
function withKomi(komi) {
  return (_, value) => (value?.lower === undefined ? value : { ...value, komi });
}

function probe() {
  const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
  return fetch("healthz", { cache: "no-store", signal });
}

async function* lines(stream) {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    const finished = (unfinished + read.value).split("\n");
    unfinished = finished.pop();
    yield* finished;
  }
  if (unfinished) yield unfinished;
}
