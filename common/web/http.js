/** Calls the program that served the page. */

export class Refusal extends Error {
  /**
   * @param {number} status 0 if there was no answer
   * @param {string} message
   */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const statusOf = (error) => (error instanceof Refusal ? error.status : 0);

/**
 * Resolves to the answer's JSON, or rejects with a Refusal.
 * @param {string} path relative to the page, which a gateway may serve below a prefix
 * @param {RequestInit} options
 * @returns {Promise<any>}
 */
export async function call(path, options = {}) {
  const url = new URL(path, location.origin + location.pathname);
  const response = await fetch(url, { cache: "no-store", ...options }).catch(() => null);
  if (!response) throw new Refusal(0, "The server does not answer.");
  const answer = await response.json().catch(() => null);
  if (response.ok && answer) return answer;
  const message = answer?.error?.msg ?? answer?.error ?? "The server's answer is unreadable.";
  throw new Refusal(response.status, message);
}

/** Returns a source of signals, each of which aborts the one before. */
export function latestOnly() {
  let controller = new AbortController();
  return () => {
    controller.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
