import { get, JOBS } from "../api.js";
import { html, nothing, repeat } from "../lit.js";
import { drawRemotes, exampleRemote, remotes } from "../remotes/remotes.js";
import { capitalized, visible } from "../ui/format.js";
import { Pager } from "../ui/pager.js";
import { badge, tabs } from "../ui/parts.js";
import { offerUpload } from "../upload/form.js";
import { failures, loadFailures } from "./failures.js";
import { notePace } from "./pace.js";
import { isFinished, progress, reason } from "./progress.js";
import { steering } from "./steering.js";

const STATES = ["running", "paused", "failed", "succeeded", "cancelled"];
const PAGE = 25;

/** The jobs, beside the remotes. */
export class Overview {
  title = "Jobs";
  #state;
  #pager = new Pager();
  #jobs = [];

  constructor(state) {
    this.#state = STATES.includes(state) ? state : null;
  }

  async load() {
    const page = await this.#pager.load(JOBS, { state: this.#state, limit: PAGE });
    const jobs = !this.#state && this.#pager.onFirstPage ? await withUnfinishedFirst(page) : page;
    notePace(jobs);
    await loadFailures(jobs);
    this.#jobs = jobs;
  }

  draw() {
    const links = [null, ...STATES].map((state) => ({
      label: capitalized(state ?? "all"),
      href: state ? `#/?state=${state}` : "#/",
      current: state === this.#state,
    }));
    return html`
      <div class="columns">
        <section aria-labelledby="jobs">
          <div class="heading"><h1 id="jobs">Jobs</h1>${tabs("Jobs by state", links)}</div>
          ${this.#jobs.length ? list(this.#jobs) : this.#empty()}
          ${this.#pager.draw("Newer", "Older")}
        </section>
        ${drawRemotes("Remotes", remotes())}
      </div>`;
  }

  #empty() {
    if (this.#state || !this.#pager.onFirstPage) {
      return html`<p class="card empty">No ${this.#state ?? "older"} jobs.</p>`;
    }
    const remote = exampleRemote();
    return html`
      <div class="card empty welcome">
        <h2>No jobs yet</h2>
        <p>Drop files or a folder anywhere on this page to upload them.</p>
        <button class="primary" @click=${() => offerUpload()}>Choose files</button>
        <p>Or send a folder from a terminal:</p>
        <pre><code>sluice upload ./photos ${remote}:photos --server ${location.origin}</code></pre>
        <p>To watch limits and retries at work first, run <code>sluice demo</code>.</p>
      </div>`;
  }
}

/** A long job must not sink out of sight under the short ones that came after it. */
async function withUnfinishedFirst(newest) {
  const lists = await Promise.all(["running", "paused"].map((state) => get(JOBS, { state, limit: PAGE })));
  const byId = new Map([...newest, ...lists.flatMap((list) => list.items)].map((job) => [job.id, job]));
  return [...byId.values()].sort((a, b) => isFinished(a) - isFinished(b) || (a.id < b.id ? 1 : -1));
}

function list(jobs) {
  return html`<ol class="card jobs">${repeat(jobs, (job) => job.id, row)}</ol>`;
}

function row(job) {
  const files = failures(job);
  return html`
    <li class="job" id="job-${job.id}">
      <div class="job-head">
        <h2>
          <a class="name" href="#/jobs/${job.id}">${visible(job.to)}</a>
          ${job.from ? html`<span class="name from">from ${visible(job.from)}</span>` : nothing}
        </h2>
        ${badge(job.state)}
        <div class="buttons" role="group" aria-label=${`Job to ${visible(job.to)}`}>${steering(job)}</div>
      </div>
      ${progress(job)}
      ${job.state === "failed" && files ? nothing : reason(job)}
      ${files ?? nothing}
    </li>`;
}
