// The public API, which is all that the viewer uses.

import { control, dialog, write } from './page.js';

export class Problem extends Error {
  /** @param {string} code @param {string} detail */
  constructor(code, detail) {
    super(detail);
    this.code = code;
  }
}

/** @param {unknown} error @param {string} code */
export function isProblem(error, code) {
  return error instanceof Problem && error.code === code;
}

let asksForToken = true;

/** @param {string} reason */
export function askForToken(reason) {
  asksForToken = false; // once for each token, or polling would open the dialog again and again
  write('token-reason', reason);
  control('token').value = '';
  if (!dialog('token-dialog').open) dialog('token-dialog').showModal();
}

/** @param {string} token */
export function useToken(token) {
  sessionStorage.setItem('token', token);
  asksForToken = true;
}

/** @param {string} name @param {string} rest */
export function mapUrl(name, rest = '') {
  return `v1/maps/${encodeURIComponent(name)}${rest}`;
}

/**
 * A point becomes x,y.
 * @param {Iterable<[string, Place | number | boolean | null | undefined]>} members
 */
export function parameters(members) {
  return [...members]
    .filter(([, value]) => value !== null && value !== undefined && value !== '')
    .map(
      ([name, value]) => `${name}=${encodeURIComponent(String(value)).replaceAll('%2C', ',').replaceAll("'", '%27')}`,
    )
    .join('&');
}

/**
 * Throws a Problem unless it succeeds.
 * @param {string} url
 * @param {RequestInit & {headers?: Record<string, string>}} options
 */
export async function send(url, options = {}) {
  const token = sessionStorage.getItem('token');
  const headers = { ...options.headers, ...(token && { Authorization: `Bearer ${token}` }) };
  const response = await fetch(url, { ...options, headers, cache: 'no-store' }).catch((error) => {
    throw new Problem('no_answer', `navd does not answer: ${error.message}`);
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ detail: `The answer was HTTP ${response.status}.` }));
  if (response.status === 401 && asksForToken && token === sessionStorage.getItem('token')) {
    askForToken(token ? 'That token is not one of this server’s.' : 'This server needs a token.');
  }
  // Only an uploaded file has places that the user can look up.
  const place = options.body instanceof File && (problem.line ? `Line ${problem.line}` : problem.pointer);
  throw new Problem(problem.code, place ? `${place}: ${problem.detail}` : problem.detail);
}

/**
 * @param {string} method
 * @param {string} url
 * @param {unknown} [body]
 * @param {Record<string, string>} [headers]
 */
export async function call(method, url, body, headers) {
  return (await send(url, { method, headers, body: JSON.stringify(body) })).json();
}

/**
 * The token is left as a variable, so that the command is safe to pass on.
 * @param {string} url
 */
export function asCurl(url) {
  const header = sessionStorage.getItem('token') ? '-H "Authorization: Bearer $NAVD_TOKEN" ' : '';
  return `curl ${header}'${new URL(url, location.href).href.replaceAll("'", '%27')}'`;
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * Tells of each new version until the signal, and connects again when the stream breaks.
 * It does not use EventSource, which cannot send a token.
 * @param {string} name
 * @param {AbortSignal} signal
 * @param {() => void} onNews
 */
export async function watch(name, signal, onNews) {
  while (!signal.aborted) {
    try {
      const { body } = await send(mapUrl(name, '/events'), { signal });
      const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
      for (let part = await reader.read(); !part.done; part = await reader.read()) {
        if (part.value.includes('}')) onNews(); // heartbeats have none
      }
    } catch {
      // The polling of summaries reports whatever is wrong.
    }
    await sleep(1000);
  }
}
