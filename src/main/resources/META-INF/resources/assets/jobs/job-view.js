import { get, jobUrl } from "../api.js";
import { html, nothing } from "../lit.js";
import { drawRemotes, remotes } from "../remotes/remotes.js";
import { moment, visible } from "../ui/format.js";
import { badge } from "../ui/parts.js";
import { FileTable } from "./file-table.js";
import { notePace } from "./pace.js";
import { progress, reason } from "./progress.js";
import { moreSteering, steering } from "./steering.js";

/** One job with its files, beside its remote. */
export class JobView {
  #id;
  #files;
  #job = null;

  constructor(id, fileState) {
    this.#id = id;
    this.#files = new FileTable(fileState);
  }

  get title() {
    return this.#job ? visible(this.#job.to) : "No such job";
  }

  async load() {
    try {
      const job = await get(jobUrl(this.#id));
      notePace([job]);
      await this.#files.load(job);
      this.#job = job;
    } catch (problem) {
      if (problem.code !== "job-not-found") {
        throw problem;
      }
      this.#job = null;
    }
  }

  draw() {
    const job = this.#job;
    if (!job) {
      return html`
        <div class="card empty">
          <h1>No such job</h1>
          <p>It may have been forgotten. <a href="#/">All jobs</a></p>
        </div>`;
    }
    const destination = remotes().filter((remote) => job.to.startsWith(`${remote.name}:`));
    return html`
      <div class="columns one-job">
        <div>
          <div class="heading"><a class="back" href="#/">All jobs</a></div>
          <section class="card job" id="job-${job.id}">
            <div class="job-head">
              <h1 class="name">${visible(job.to)}</h1>
              ${badge(job.state)}
              <div class="buttons">${moreSteering(job)}${steering(job)}</div>
            </div>
            ${progress(job)}
            ${reason(job)}
            <dl class="details">${details(job)}</dl>
          </section>
          ${this.#files.draw(job)}
        </div>
        ${drawRemotes("Remote", destination)}
      </div>`;
  }
}

function details(job) {
  return Object.entries({
    From: job.from,
    Created: moment(job.createdAt),
    Limit: job.maxParallel ? `${job.maxParallel} at once` : "The remote's",
    Weight: String(job.weight),
    Include: job.include.join(", "),
    Exclude: job.exclude.join(", "),
    Skip: job.skip === "none" ? null : job.skip,
    Notify: job.notify?.to,
    Id: job.id,
  }).map(([name, value]) =>
    value ? html`<div><dt>${name}</dt><dd class="name">${visible(value)}</dd></div>` : nothing,
  );
}
