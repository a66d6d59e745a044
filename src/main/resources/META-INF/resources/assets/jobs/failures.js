// The first few failed files of the jobs in a list, so that the cause shows without a click.

import { get, jobUrl } from "../api.js";
import { html, nothing } from "../lit.js";
import { count, visible } from "../ui/format.js";

const JOBS_SHOWN = 5;
const FILES_SHOWN = 2;

let filesByVersion = new Map();

/** A job's files are read again only when this changes. */
function version(job) {
  return `${job.id} ${job.files.failed} ${job.finishedAt}`;
}

export async function loadFailures(jobs) {
  const failing = jobs.filter((job) => job.files.failed > 0).slice(0, JOBS_SHOWN);
  const read = async (job) => (await get(jobUrl(job.id, "files"), { state: "failed", limit: FILES_SHOWN })).items;
  filesByVersion = new Map(
    await Promise.all(
      failing.map(async (job) => [version(job), filesByVersion.get(version(job)) ?? (await read(job))]),
    ),
  );
}

/** Null if none are known. */
export function failures(job) {
  const files = filesByVersion.get(version(job));
  if (!files?.length) {
    return null;
  }
  return html`
    <ul class="failures" aria-label="Failed files">
      ${files.map((file) => failure(file.key, file.reason))}
      ${
        job.files.failed > files.length
          ? html`<li><a href="#/jobs/${job.id}?state=failed">All ${count(job.files.failed)} failed files</a></li>`
          : nothing
      }
    </ul>`;
}

export function failure(key, reason) {
  return html`<li><span class="key">${visible(key)}</span> <span>${visible(reason ?? "")}</span></li>`;
}
