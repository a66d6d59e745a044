import { request, send } from "./api.js";
import { html, nothing } from "./lit.js";
import { redraw, refresh } from "./ui/live.js";
import { attempt } from "./ui/toast.js";

const SESSION = "/dashboard/session";

/** Asks for the token and trades it for a session. The page keeps it nowhere. */
export class SignIn {
  title = "Sign in";
  #error = null;

  draw() {
    return html`
      <form class="card sign-in" @submit=${(event) => this.#submit(event)}>
        <h1>Sign in</h1>
        <label>Token
          <input name="token" type="password" autocomplete="current-password" required>
          <small>The service's <code>sluice.token</code>, or its <code>SLUICE_TOKEN</code>.</small>
        </label>
        ${this.#error ? html`<p class="notice bad" role="alert">${this.#error}</p>` : nothing}
        <button class="primary">Sign in</button>
      </form>`;
  }

  async #submit(event) {
    event.preventDefault();
    const field = event.target.elements.token;
    // No token holds anything but ASCII, and a header cannot.
    const token = field.value.trim().replace(/[^ -~]/g, "?");
    try {
      await request(SESSION, { method: "POST", headers: { Authorization: `Bearer ${token}` } });
      this.#error = null;
      refresh();
    } catch (problem) {
      this.#error = problem.code === "unauthorized" ? "That is not this service's token." : problem.message;
      field.select();
      redraw();
    }
  }
}

export function signOut() {
  return attempt(() => send("DELETE", SESSION));
}
