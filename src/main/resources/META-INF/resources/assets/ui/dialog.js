import { html, nothing, render } from "../lit.js";
import { refresh } from "./live.js";

/** A modal form. It stays open, and says why, if what it submits is refused. */
export class Dialog {
  #element = document.createElement("dialog");
  #options;
  #busy = false;
  #error = null;

  /**
   * @param {object} options
   * @param {string} options.title
   * @param {() => unknown} options.body draws the text and the fields
   * @param {string} options.verb on the button that submits
   * @param {boolean} [options.dangerous] whether submitting loses something
   * @param {(fields: FormData) => Promise<unknown>} options.submit
   */
  constructor(options) {
    this.#options = options;
    this.#element.setAttribute("aria-label", options.title);
    this.#element.addEventListener("close", () => this.#element.remove());
    document.body.append(this.#element);
    this.redraw();
    this.#element.showModal();
  }

  get open() {
    return this.#element.open;
  }

  redraw(error = null) {
    this.#error = error;
    render(this.#form(), this.#element);
  }

  #form() {
    const { title, body, verb, dangerous } = this.#options;
    return html`
      <form @submit=${(event) => this.#submit(event)}>
        <h2>${title}</h2>
        ${body()}
        ${this.#error ? html`<p class="notice bad" role="alert">${this.#error}</p>` : nothing}
        <div class="buttons">
          <button type="button" @click=${() => this.#element.close()}>Back</button>
          <button class=${dangerous ? "danger" : "primary"} aria-busy=${this.#busy}>${verb}</button>
        </div>
      </form>`;
  }

  async #submit(event) {
    event.preventDefault();
    if (this.#busy) {
      return;
    }
    this.#busy = true;
    this.redraw();
    try {
      await this.#options.submit(new FormData(event.target));
      this.#element.close();
    } catch (problem) {
      this.#busy = false;
      this.redraw(problem.message);
    }
    refresh();
  }
}
