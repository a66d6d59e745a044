// Asks which files are to go where, and makes their job.

import { JOBS, send } from "../api.js";
import { html } from "../lit.js";
import { remotes } from "../remotes/remotes.js";
import { Dialog } from "../ui/dialog.js";
import { plural, size, visible } from "../ui/format.js";
import { toast } from "../ui/toast.js";
import { chosen } from "./drop.js";
import { startUpload } from "./panel.js";

let form = null;
let lastRemote = null;

/** Opens the form unless it is open, and puts these files in it once they are known. */
export function offerUpload(promisedFiles) {
  if (!remotes().some((remote) => remote.writable)) {
    toast("No remote takes files. Add one to the settings, or set 'writable: true' on a folder.", "bad");
    return;
  }
  if (!form?.dialog.open) {
    form = new UploadForm();
  }
  if (promisedFiles) {
    form.take(promisedFiles);
  }
}

class UploadForm {
  #files = [];
  /** The choice that is still being read, if there is one. */
  #reading = null;

  dialog = new Dialog({
    title: "Upload",
    body: () => this.#body(),
    verb: "Upload",
    submit: (fields) => this.#submit(fields),
  });

  async take(promisedFiles) {
    this.#files = [];
    this.#reading = promisedFiles;
    this.dialog.redraw();
    const [outcome] = await Promise.allSettled([promisedFiles]);
    if (this.#reading === promisedFiles) {
      this.#reading = null;
      this.#files = outcome.value ?? [];
      this.dialog.redraw(outcome.reason?.message ?? (this.#files.length ? null : "That holds no files."));
    }
  }

  #body() {
    const options = remotes()
      .filter((remote) => remote.writable)
      .map(({ name }) => html`<option ?selected=${name === lastRemote}>${name}</option>`);
    return html`
      <div class="choice">
        <div role="status">${this.#summary()}</div>
        <div class="buttons">${this.#chooser("Choose files", false)}${this.#chooser("Choose a folder", true)}</div>
      </div>
      <div class="fields">
        <label>Remote <select name="remote">${options}</select></label>
        <label class="wide">Folder
          <input name="path" placeholder="Its root" autocomplete="off" autocapitalize="off">
        </label>
      </div>
      <small>A file replaces one of the same name there.</small>`;
  }

  #summary() {
    if (this.#reading) {
      return html`<p>Looking for files…</p>`;
    }
    if (this.#files.length === 0) {
      return html`<p>Drop files or a folder here.</p>`;
    }
    const bytes = this.#files.reduce((sum, { file }) => sum + file.size, 0);
    const keys = this.#files.slice(0, 3).map(({ key }) => visible(key));
    return html`
      <p><b>${plural(this.#files.length, "file")}</b>, ${size(bytes)}</p>
      <p class="key">${keys.join(", ")}${this.#files.length > keys.length ? ", …" : ""}</p>`;
  }

  #chooser(label, folder) {
    return html`
      <button type="button" @click=${(event) => event.currentTarget.nextElementSibling.click()}>${label}</button>
      <input type="file" hidden multiple ?webkitdirectory=${folder}
        @change=${(event) => this.take(chosen(event.target))}>`;
  }

  async #submit(fields) {
    const files = this.#files;
    if (files.length === 0) {
      throw new Error(this.#reading ? "The files are still being counted." : "Choose some files first.");
    }
    lastRemote = fields.get("remote");
    const path = fields.get("path").trim().replace(/^\/+/, "");
    startUpload(await send("POST", JOBS, { to: `${lastRemote}:${path}` }), files);
    location.hash = "#/";
  }
}
