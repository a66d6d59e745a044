import { get, JOBS } from "../api.js";
import { html, keyed, nothing, repeat } from "../lit.js";
import { drawRemotes, remotes } from "../remotes/remotes.js";
import { grantsTo, isOperator } from "../session.js";
import { offerTransfer } from "../transfer/form.js";
import { capitalized, visible } from "../ui/format.js";
import { Pager } from "../ui/pager.js";
import { badge, button, tabs } from "../ui/parts.js";
import { offerUpload } from "../upload/form.js";
import { missingCount } from "../upload/missing.js";
import { failures, loadFailures } from "./failures.js";
import { missingNotice } from "./missing-files.js";
import { notePace } from "./pace.js";
import { isFinished, progress, reason } from "./progress.js";
import { drawSchedules, loadSchedules } from "./schedules.js";
import { steering } from "./steering.js";
import { webhookInTrouble } from "./webhook.js";

const STATES = ["running", "paused", "failed", "succeeded", "cancelled"];
const FILTERS = ["state", "name", "remote", "caller", "schedule"];
const PAGE = 25;

/** The jobs, beside the remotes. */
export class Overview {
  title = "Jobs";
  section = "jobs";
  /** The list's filters, each empty if it is not set. */
  #filters;
  #pager = new Pager();
  #jobs = [];
  #schedules = [];

  constructor(parameters) {
    const given = Object.fromEntries(FILTERS.map((filter) => [filter, parameters.get(filter) ?? ""]));
    this.#filters = { ...given, state: STATES.includes(given.state) ? given.state : "" };
  }

  async load() {
    const page = await this.#pager.load(JOBS, { ...this.#filters, limit: PAGE });
    const mixed = !this.#filters.state && this.#pager.onFirstPage;
    const jobs = mixed ? await withUnfinishedFirst(page, this.#filters) : page;
    notePace(jobs);
    [this.#schedules] = await Promise.all([loadSchedules(), loadFailures(jobs)]);
    this.#jobs = jobs;
  }

  draw() {
    const links = ["", ...STATES].map((state) => ({
      label: capitalized(state || "all"),
      href: this.#addressWith({ state }),
      current: state === this.#filters.state,
    }));
    return html`
      <div class="columns">
        <section aria-labelledby="jobs">
          <div class="heading">
            <h1 id="jobs">Jobs</h1>
            ${button("Copy, sync, move or verify", offerTransfer)}
            ${tabs("Jobs by state", links)}
          </div>
          ${keyed(this.#addressWith({ state: "" }), this.#search())}
          ${this.#owner()}
          ${this.#jobs.length ? list(this.#jobs) : this.#empty()}
          ${this.#pager.draw("Newer", "Older")}
        </section>
        <div>${drawSchedules(this.#schedules)}${drawRemotes("Remotes", remotes())}</div>
      </div>`;
  }

  #addressWith(changes) {
    const query = new URLSearchParams(Object.entries({ ...this.#filters, ...changes }).filter(([, value]) => value));
    return query.size ? `#/?${query}` : "#/";
  }

  #search() {
    const { name, remote } = this.#filters;
    const find = (event) => {
      event.preventDefault();
      const fields = new FormData(event.target);
      location.hash = this.#addressWith({ name: fields.get("jobName").trim(), remote: fields.get("jobRemote") });
    };
    const option = (each) => html`<option ?selected=${each.name === remote}>${each.name}</option>`;
    return html`
      <form class="search" role="search" @submit=${find}>
        <input name="jobName" type="search" aria-label="A job's name" placeholder="Whole name" value=${name}>
        <select name="jobRemote" aria-label="Remote"><option value="">Any remote</option>${remotes().map(option)}</select>
        <button>Find</button>
      </form>`;
  }

  /** These two filters are set by links, so they have no fields. */
  #owner() {
    const { caller, schedule } = this.#filters;
    const whose = [caller && `the caller ${caller}`, schedule && `the schedule ${schedule}`].filter(Boolean);
    const all = html`<a href=${this.#addressWith({ caller: "", schedule: "" })}>Show all</a>`;
    return whose.length
      ? html`<p class="owner-filter">Only the jobs of ${visible(whose.join(" and "))}. ${all}</p>`
      : nothing;
  }

  #empty() {
    const { state, ...others } = this.#filters;
    const narrowed = Object.values(others).some(Boolean);
    if (state || narrowed) {
      return html`<p class="card empty">No ${state} jobs${narrowed ? " match" : ""}.</p>`;
    }
    return html`
      <div class="card empty welcome">
        <h2>No jobs yet</h2>
        <p>Drop files or a folder anywhere on this page to upload them.</p>
        <button class="primary" @click=${() => offerUpload()}>Choose files</button>
        <p>Or send a folder from a terminal:</p>
        <pre><code>sluice upload ./photos ${exampleDestination()} --server ${location.origin}</code></pre>
        <p>To watch limits and retries at work first, run <code>sluice demo</code>.</p>
      </div>`;
  }
}

/** A place where this user may write, as one word for a shell. */
function exampleDestination() {
  const [granted] = grantsTo("write");
  return granted
    ? `'${granted.replaceAll("'", "'\\''")}'`
    : `${remotes().find((remote) => remote.writable)?.name ?? "REMOTE"}:photos`;
}

/** A long job must not sink out of sight under the short ones that came after it. */
async function withUnfinishedFirst(newest, filters) {
  const lists = await Promise.all(["running", "paused"].map((state) => get(JOBS, { ...filters, state, limit: PAGE })));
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
          <a class="name" href="#/jobs/${job.id}">${visible(job.name || job.to)}</a>
          <span class="name from">${visible(route(job))}</span>
          ${ownerLink(job)}
        </h2>
        ${badge(job.state)}
        <div class="buttons" role="group" aria-label=${`Job to ${visible(job.to)}`}>${steering(job)}</div>
      </div>
      ${progress(job)}
      ${files && saysOnlyThatFilesFailed(job) ? nothing : reason(job)}
      ${missingNotice(job)}
      ${files ?? nothing}
      ${webhookInTrouble(job)}
    </li>`;
}

/** A caller sees only its own jobs, and needs no reminder of that. */
function ownerLink({ caller, schedule }) {
  const [filter, name] = schedule ? ["schedule", schedule] : ["caller", caller];
  return name && isOperator() ? html`<a class="owner" href="#/?${filter}=${name}">${filter} ${name}</a>` : nothing;
}

/** A sync's reason also says whether it has deleted anything. */
function saysOnlyThatFilesFailed(job) {
  return job.state === "failed" && !missingCount(job) && job.mode !== "sync";
}

/** What the job's title does not say of where its files go. */
function route({ name, mode, from, to }) {
  if (mode === "verify") {
    return `verify ${name ? `${to} ` : ""}against ${from}`;
  }
  return [from && `${mode} from ${from}`, name && `to ${to}`].filter(Boolean).join(" ");
}
