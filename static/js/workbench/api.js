import { settings } from "./dom.js";

const TIMEOUT_MS = 20_000;

/** The server understood, and said no. Asking again would not help. */
export class Refusal extends Error {
  constructor(message, code) {
    super(message);
    this.code = code;
  }
}

/** No answer came, or none that can be trusted. The request is worth sending again. */
export class Outage extends Error {}

// The cookie is read each time, because signing in again in another tab changes it.
function csrfToken() {
  const cookie = document.cookie.match(/(?:^|; )csrftoken=([^;]+)/)?.[1];
  return cookie ?? document.querySelector("[name=csrfmiddlewaretoken]").value;
}

export async function post(path, body = {}) {
  const response = await fetch(path.startsWith("/") ? path : settings.base + path, {
    method: "POST",
    headers: {
      "Content-Type": "application/json",
      "X-CSRFToken": csrfToken(),
      "X-User": settings.user,
    },
    body: JSON.stringify(body),
    redirect: "manual",
    keepalive: true,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch(() => {
    throw new Outage("The server cannot be reached.");
  });
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return reply;
  if (reply?.code && response.status < 500) throw new Refusal(reply.error, reply.code);
  if (response.status === 404) {
    throw new Refusal("The item is gone, or you are no longer in this project.", "gone");
  }
  if (response.type === "opaqueredirect" || [401, 403].includes(response.status)) {
    throw new Outage("You are signed out. Sign in again in another tab.");
  }
  throw new Outage(reply?.error ?? `The server had a problem (${response.status}).`);
}
