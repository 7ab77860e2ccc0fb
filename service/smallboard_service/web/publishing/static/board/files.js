// Fetches a table's index and its blocks, each once. docs/formats/sites.md describes them.

import { unanswered } from "./errors.js";

const MOST_FILES_KEPT = 256;
const PATIENCE_MILLISECONDS = 30_000;

const kept = new Map();

export function indexOf({ folder }) {
  return fetched(`${folder}/index.json`, (response) => response.json());
}

/** Its bytes. Unpacking checks them against the checksum that gzip keeps. */
export function blockOf({ folder }, number) {
  return fetched(`${folder}/${number}.bin`, async ({ body }) => {
    const unpacked = new Response(body.pipeThrough(new DecompressionStream("gzip")));
    const array = new Uint8Array(await unpacked.arrayBuffer());
    return array.subarray(10 + array[8] + 256 * array[9]); // after the preamble of a .npy file
  });
}

function fetched(path, read) {
  if (!kept.has(path)) {
    if (kept.size === MOST_FILES_KEPT) kept.delete(kept.keys().next().value);
    kept.set(path, load(path, read));
  }
  return kept.get(path);
}

async function load(path, read) {
  let cause = "the site does not answer";
  try {
    const signal = AbortSignal.timeout(PATIENCE_MILLISECONDS);
    const response = await fetch(`../${path}`, { signal });
    cause = `the site’s file ${path} is ${response.ok ? "damaged" : "missing; try reloading"}`;
    return await read(response);
  } catch {
    kept.delete(path);
    throw unanswered(cause);
  }
}
