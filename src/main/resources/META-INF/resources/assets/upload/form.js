// Asks which files are to go where, and makes their job. Or adds them to a job that lacks them.

import { get, JOBS, jobUrl } from "../api.js";
import { failureList } from "../jobs/failures.js";
import { createJob, nameField, nameIn, withdrawJob } from "../jobs/new-job.js";
import { html, nothing } from "../lit.js";
import { remotes } from "../remotes/remotes.js";
import { Dialog } from "../ui/dialog.js";
import { count, plural, size, visible } from "../ui/format.js";
import { locationFields, locationIn } from "../ui/location.js";
import { button } from "../ui/parts.js";
import { toast } from "../ui/toast.js";
import { bytesOf } from "./batch.js";
import { chosen } from "./drop.js";
import { isOpen, lackedBy, missingCount, rememberKeys } from "./missing.js";
import { startUpload, uploadTo } from "./uploads.js";

const NO_CHOICE = { files: [], leftOut: [], hasFolders: false };
const JOBS_OFFERED = 3;

let form = null;
let lastRemote = null;

/** Opens the form unless it is open, and puts this choice in it once that is known. */
export function offerUpload(promisedChoice) {
  if (!remotes().some((remote) => remote.writable)) {
    toast("No remote takes files. Add one to the settings, or set 'writable: true' on a folder.", "bad");
    return;
  }
  if (!form?.dialog.open) {
    form = new UploadForm(null);
  }
  if (promisedChoice) {
    form.take(promisedChoice);
  }
}

/** Opens the form for the files that a job still expects. */
export function offerMissing(job) {
  form = new UploadForm(job);
}

class UploadForm {
  #choice = NO_CHOICE;
  /** The choice that is still being read, if there is one. */
  #reading = null;
  /** The job to add to. Without one, the form makes a new job. */
  #job;
  /** Open jobs that expect just as many files as were chosen, and so are likely an earlier try. */
  #earlier = [];

  constructor(job) {
    this.#job = job;
    this.dialog = new Dialog({
      title: "Upload",
      body: () => this.#body(),
      verb: "Upload",
      submit: (fields) => this.#submit(fields),
      done: ({ job, files }) => this.#start(job, files),
      undo: ({ job }) => (this.#job ? "Nothing was added." : withdrawJob(job)),
    });
  }

  async take(promisedChoice) {
    this.#choice = NO_CHOICE;
    this.#earlier = [];
    this.#reading = promisedChoice;
    this.dialog.redraw();
    const [choice, lacking] = await Promise.allSettled([promisedChoice, this.#job ? [] : jobsThatLackFiles()]);
    if (this.#reading === promisedChoice) {
      this.#reading = null;
      this.#choice = choice.value ?? NO_CHOICE;
      const files = this.#choice.files.length;
      this.#earlier = (lacking.value ?? []).filter((job) => job.expectedFiles === files).slice(0, JOBS_OFFERED);
      this.dialog.redraw(choice.reason?.message ?? (files ? null : "That holds no files that can be sent."));
    }
  }

  #body() {
    const { leftOut, hasFolders } = this.#choice;
    return html`
      <div class="choice">
        <div role="status">${this.#summary()}</div>
        <div class="buttons">${this.#chooser("Choose files", false)}${this.#chooser("Choose a folder", true)}</div>
      </div>
      ${leftOut.length ? html`<div><b>${count(leftOut.length)} left out</b>${failureList("Left out", leftOut)}</div>` : nothing}
      ${
        hasFolders
          ? html`<small>Empty folders are not sent, and a browser may hide a folder's links from this page.
            <code>sluice upload</code> names each link that it leaves out.</small>`
          : nothing
      }
      ${this.#job ? this.#lack() : this.#destination()}`;
  }

  #lack() {
    return html`
      <p>The job to <b class="name">${visible(this.#job.to)}</b> lacks ${plural(missingCount(this.#job), "file")}.
        Choose the same files or folder as the first time. Only what it lacks is sent.</p>`;
  }

  #destination() {
    const offer = (job) => html`
      <div class="notice warn offer">
        <p>An unfinished upload of as many files, to <b class="name">${visible(job.to)}</b>, lacks
          ${count(missingCount(job))} of them.</p>
        ${button("Add to that job", () => this.#addTo(job))}
      </div>`;
    const writable = remotes().filter((remote) => remote.writable);
    return html`
      ${this.#earlier.map(offer)}
      ${locationFields("to", ["Remote", "Folder"], writable, lastRemote)}
      ${nameField()}
      <small>A file replaces one of the same name there.</small>`;
  }

  #addTo(job) {
    this.#job = job;
    this.dialog.redraw();
  }

  #summary() {
    const { files } = this.#choice;
    if (this.#reading) {
      return html`<p>Looking for files…</p>`;
    }
    if (files.length === 0) {
      return html`<p>Drop files or a folder here.</p>`;
    }
    const bytes = bytesOf(files);
    const keys = files.slice(0, 3).map(({ key }) => visible(key));
    return html`
      <p><b>${plural(files.length, "file")}</b>, ${size(bytes)}</p>
      <p class="key">${keys.join(", ")}${files.length > keys.length ? ", …" : ""}</p>`;
  }

  #chooser(label, folder) {
    return html`
      ${button(label, (event) => event.currentTarget.nextElementSibling.click())}
      <input type="file" hidden multiple ?webkitdirectory=${folder}
        @change=${(event) => this.take(chosen(event.target))}>`;
  }

  async #submit(fields) {
    const { files } = this.#choice;
    if (files.length === 0) {
      throw new Error(this.#reading ? "The files are still being counted." : "Choose some files first.");
    }
    if (this.#job) {
      const job = await get(jobUrl(this.#job.id));
      if (!isOpen(job)) {
        throw new Error("The job has been closed or cancelled meanwhile. Go back, and upload the files anew.");
      }
      return { job, files: await lackedBy(job, files) };
    }
    checkNames(files);
    lastRemote = fields.get("toRemote");
    const request = { to: locationIn(fields, "to"), name: nameIn(fields), expectedFiles: files.length };
    return { job: await createJob(request), files };
  }

  #start(job, files) {
    if (!this.#job) {
      const keys = files.map(({ key }) => key);
      rememberKeys(job, keys);
    }
    startUpload(job, files);
    location.hash = "#/";
  }
}

/** Files from different folders can be dropped together, and a job has one file for each key. */
function checkNames(files) {
  const twins = [...Map.groupBy(files, ({ key }) => key)].find(([, group]) => group.length > 1);
  if (twins) {
    throw new Error(`Two of the files are named ${visible(twins[0])}, and one would replace the other.`);
  }
}

async function jobsThatLackFiles() {
  const lists = await Promise.all(["running", "paused"].map((state) => get(JOBS, { state })));
  return lists
    .flatMap((list) => list.items)
    .filter((job) => isOpen(job) && missingCount(job) > 0 && uploadTo(job)?.state !== "sending");
}
