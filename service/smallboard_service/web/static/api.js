// Calls the server's methods. Every rule of the games lives on that side.

export const INVALID_ARGUMENT = 3;
export const UNAUTHENTICATED = 16;
const UNAVAILABLE = 14;

export class ServiceError extends Error {
  constructor({ code, message }) {
    super(message);
    this.code = code;
  }
}

/** Keeps the token until the tab is closed. */
export function setToken(token) {
  sessionStorage.setItem("token", token);
}

/** Yields the replies of a method. Aborting `signal` stops the search, and no reply follows. */
export async function* replies(method, request, signal) {
  const token = sessionStorage.getItem("token");
  const headers = { "content-type": "application/json" };
  if (token) headers.authorization = `Bearer ${token}`;
  try {
    const body = JSON.stringify(request);
    const response = await fetch(`v1/${method}`, { method: "POST", headers, body, signal });
    for await (const line of lines(response.body)) {
      signal.throwIfAborted();
      const reply = JSON.parse(line);
      if (reply.error) throw new ServiceError(reply.error);
      yield reply;
    }
  } catch (error) {
    throw error instanceof ServiceError ? error : unavailable();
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
