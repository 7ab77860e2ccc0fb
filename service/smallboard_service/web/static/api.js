// Calls the server's methods. Every rule of the games lives on that side.

export const INVALID_ARGUMENT = 3;
export const UNAUTHENTICATED = 16;
const UNAVAILABLE = 14;
const PROBE_MILLISECONDS = 2000;
const PATIENCE_MILLISECONDS = 6000;

export class ServiceError extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** One call after another: beginning a new one stops the last one's search and its replies. */
export class Conversation {
  #controller;

  begin() {
    this.end();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }

  end() {
    this.#controller?.abort();
  }
}

/** Keeps the token until the tab is closed. */
export function setToken(token) {
  sessionStorage.setItem("token", token);
}

export function hasToken() {
  return sessionStorage.getItem("token") !== null;
}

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
    throw error instanceof ServiceError ? error : unavailable();
  } finally {
    clearInterval(probing);
  }
}

/** The reply of a method that has only one. */
export async function call(method, request, signal) {
  let only;
  for await (const reply of replies(method, request, signal)) only = reply;
  signal.throwIfAborted();
  if (!only) throw unavailable();
  return only;
}

/** Who wins by a value's scores depends on the komi that it was asked with, so it keeps that. */
function withKomi(komi) {
  return (_, value) => (value?.lower === undefined ? value : { ...value, komi });
}

function probe() {
  const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
  return fetch("healthz", { cache: "no-store", signal });
}

function unavailable() {
  return new ServiceError({ code: UNAVAILABLE, message: "the server does not answer" });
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
