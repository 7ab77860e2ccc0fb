// Calls the methods of the source of answers. Every rule of the games lives on that side.

import { unanswered } from "./errors.js";
import { replies } from "./source.js";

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

/** The reply of a method that has only one. */
export async function call(method, request, signal) {
  let only;
  for await (const reply of replies(method, request, signal)) only = reply;
  signal.throwIfAborted();
  if (!only) throw unanswered();
  return only;
}

/** Keeps the token until the tab is closed. */
export function setToken(token) {
  sessionStorage.setItem("token", token);
}

export function hasToken() {
  return sessionStorage.getItem("token") !== null;
}
