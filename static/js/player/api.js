// Requests to the server, and the rules for trying one again.

import { nextEvent } from "./wait.js";

const TOKEN = 'meta[name="csrf-token"]';
const MOST_SPANS_IN_A_HEADER = 50;
const LONGEST_BACKOFF_MS = 8000;
const LONGEST_WAIT_MS = 60_000;
// A dead connection can hang for minutes. One that moves 10 kB a second is still alive.
const PATIENCE_MS = 20_000;
const SLOWEST_BYTES_PER_MS = 10;

export class RequestFailed extends Error {
  /** `status` is 0 when no answer came. */
  constructor(status, { error = "", detail = "" } = {}, retryAfterSeconds = 0) {
    super(typeof detail === "string" ? detail : "");
    this.status = status;
    this.code = error;
    this.waitMs = Math.min(1000 * retryAfterSeconds || 0, LONGEST_WAIT_MS);
  }

  /** What stands in the way for now, or null if asking again cannot help. */
  get obstacle() {
    if (this.status === 0) return "offline";
    if ([401, 403].includes(this.status)) return "signed-out";
    if (this.status >= 500 || [408, 429].includes(this.status)) return "server";
    // The chunk was garbled on its way.
    return this.code === "ChecksumMismatch" ? "server" : null;
  }
}

export async function request(method, url, { json, body, headers = {} } = {}) {
  const timeout = new AbortController();
  const patience = PATIENCE_MS + (body?.byteLength ?? 0) / SLOWEST_BYTES_PER_MS;
  const timer = setTimeout(() => timeout.abort(), patience);
  let response, answer;
  try {
    response = await fetch(url, {
      method,
      body: json ? JSON.stringify(json) : body,
      headers: {
        Accept: "application/json",
        "Accept-Language": document.documentElement.lang,
        "Content-Type": body ? "application/octet-stream" : "application/json",
        "X-CSRF-Token": document.querySelector(TOKEN)?.content ?? "",
        ...headers,
      },
      cache: "no-store",
      // A sign-in page or a Wi-Fi portal must never pass for an acknowledgement.
      redirect: "error",
      signal: timeout.signal,
    });
    if (response.status === 204) return null;
    answer = await (response.ok ? response.json() : response.json().catch(() => ({})));
  } catch {
    throw new RequestFailed(0);
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw new RequestFailed(response.status, answer, response.headers.get("Retry-After"));
  return answer;
}

/** Repeats `attempt` until it works or is refused for good. `report` hears each obstacle and why, then null. */
export async function persist(attempt, report = () => {}) {
  for (let delay = 500; ; delay = Math.min(2 * delay, LONGEST_BACKOFF_MS)) {
    try {
      const answer = await attempt();
      report(null);
      return answer;
    } catch (error) {
      if (!error.obstacle) throw error;
      report(error.obstacle, error.message);
      await nextEvent(window, ["online", "focus"], Math.max(delay, error.waitMs));
      if (error.status === 403) await renewToken();
    }
  }
}

/** Signing in again in another tab changes the token, and a fresh copy of this page holds it. */
async function renewToken() {
  const html = await fetch(location.href).then((page) => page.text()).catch(() => "");
  const fresh = new DOMParser().parseFromString(html, "text/html").querySelector(TOKEN);
  if (fresh) document.querySelector(TOKEN).content = fresh.content;
}

/** The calls that deliver one recording. Each can be repeated without harm. */
export function remoteRecording(api, id = crypto.randomUUID()) {
  const url = `${api}/recordings/${id}`;
  return {
    open: (json) => request("PUT", url, { json }),
    async sendChunk(number, body, spans) {
      const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", body));
      const hex = Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
      const headers = { "X-Checksum-SHA256": hex };
      if (spans) headers["X-Spans"] = JSON.stringify(spans.slice(0, MOST_SPANS_IN_A_HEADER));
      return request("PUT", `${url}/chunks/${number}`, { body, headers });
    },
    complete: (json) => request("POST", `${url}/complete`, { json }),
    status: () => request("GET", url),
  };
}
