// Trades a token for a session, and knows whose that is. The page keeps the token nowhere.

import { get, request, send } from "./api.js";
import { html } from "./lit.js";

const SESSION = "/dashboard/session";

let identity = { caller: null, grants: {} };

export async function loadIdentity() {
  identity = await get(SESSION);
  const page = pageToReturnTo();
  if (page) {
    location.replace(page);
    // The dashboard is not to be drawn while the page loads.
    await new Promise(() => {});
  }
}

/** The page that sent the browser here to sign in. Anyone can write such a link, so it leads nowhere else. */
function pageToReturnTo() {
  const next = new URLSearchParams(location.search).get("next") ?? "";
  const url = next.startsWith("/pages") ? new URL(next + location.hash, location.origin) : null;
  return url && /^\/pages(\/|$)/.test(url.pathname) ? url.href : null;
}

/** Null for the operator. */
export function callerName() {
  return identity.caller;
}

export function isOperator() {
  return identity.caller === null;
}

/** The locations at which a caller may "read", "write" or "delete". The operator needs none. */
export function grantsTo(permission) {
  return identity.grants[permission] ?? [];
}

export function tokenField() {
  return html`
    <label>Token
      <input name="token" type="password" autocomplete="current-password" required>
      <small>Your team's token, or the operator's <code>sluice.token</code>.</small>
    </label>`;
}

export async function signIn(typed) {
  // No token holds anything but ASCII, and a header cannot.
  const token = typed.trim().replace(/[^ -~]/g, "?");
  await request(SESSION, { method: "POST", headers: { Authorization: `Bearer ${token}` } }).catch((problem) => {
    throw problem.code === "unauthorized" ? new Error("That is not this service's token.") : problem;
  });
}

export function signOut() {
  return send("DELETE", SESSION);
}
