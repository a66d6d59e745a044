import { jobUrl, request } from "../api.js";
import { html, nothing } from "../lit.js";
import { capitalized, count, moment, plural, size, visible } from "../ui/format.js";
import { Pager } from "../ui/pager.js";
import { badge, tabs } from "../ui/parts.js";
import { attempt, toast } from "../ui/toast.js";

const STATES = ["all", "failed", "active", "queued", "done", "skipped", "cancelled"];
const PAGE = 50;

/** A job's files in one state, a page at a time. Unless it is told which, it starts with the failed ones. */
export class FileTable {
  #tab;
  #pager = new Pager();
  #files = [];

  constructor(tab) {
    this.#tab = STATES.includes(tab) ? tab : null;
  }

  get #state() {
    return this.#tab === "all" ? "" : this.#tab;
  }

  async load(job) {
    this.#tab ??= job.files.failed ? "failed" : "all";
    this.#files = await this.#pager.load(jobUrl(job.id, "files"), { state: this.#state, limit: PAGE });
  }

  draw(job) {
    const counts = { ...job.files, all: job.files.total };
    const always = ["all", "failed", this.#tab, ...(job.finishedAt ? [] : ["active", "queued", "done"])];
    const links = STATES.filter((state) => counts[state] || always.includes(state)).map((state) => ({
      label: html`${capitalized(state)} <span class="count">${count(counts[state])}</span>`,
      href: `#/jobs/${job.id}?state=${state}`,
      current: state === this.#tab,
    }));
    return html`
      <section aria-labelledby="files">
        <div class="heading">
          <h2 id="files">Files</h2>
          <button class="quiet" @click=${() => attempt(() => this.#download(job))}>Download CSV</button>
          ${tabs("Files by state", links)}
        </div>
        ${this.#files.length ? table(this.#files) : html`<p class="card empty">No ${this.#state} files.</p>`}
        ${this.#pager.draw("Previous", "Next")}
      </section>`;
  }

  /** A plain link will not do, since the list is CSV only by its Accept header. */
  async #download(job) {
    toast("Fetching the list.");
    const response = await request(`${jobUrl(job.id, "files")}?state=${this.#state}`, {
      headers: { Accept: "text/csv" },
    });
    const link = document.createElement("a");
    link.download = `${job.id}-${this.#tab}.csv`;
    link.href = URL.createObjectURL(await response.blob());
    link.click();
    URL.revokeObjectURL(link.href);
  }
}

function table(files) {
  return html`
    <div class="card">
      <table class="files">
        <thead><tr><th>Key</th><th class="number">Size</th><th>State</th></tr></thead>
        <tbody>${files.map(row)}</tbody>
      </table>
    </div>`;
}

function row(file) {
  const facts = [
    file.state === "done" ? null : file.reason && visible(file.reason),
    file.attempts > (file.state === "done" ? 1 : 0) && plural(file.attempts, "attempt"),
    file.nextAttemptAt && `Next try at ${moment(file.nextAttemptAt)}`,
  ].filter(Boolean);
  return html`
    <tr>
      <td>
        <span class="key">${visible(file.key)}</span>
        ${facts.length ? html`<p class="facts">${facts.map((fact) => html`<span>${fact}</span>`)}</p>` : nothing}
      </td>
      <td class="number">${size(file.size)}</td>
      <td>${badge(file.state)}</td>
    </tr>`;
}
