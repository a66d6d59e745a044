// The uploads that this browser has yet to hand over, shown above every view.

import { jobUrl, send } from "../api.js";
import { failure } from "../jobs/failures.js";
import { html, nothing, repeat } from "../lit.js";
import { count, plural, size, visible } from "../ui/format.js";
import { refresh } from "../ui/live.js";
import { attempt, toast } from "../ui/toast.js";
import { Upload } from "./upload.js";

const REFUSALS_SHOWN = 5;

let uploads = [];

addEventListener("beforeunload", (event) => {
  if (unfinished().length > 0) {
    event.preventDefault();
  }
});

export function startUpload(job, files) {
  const upload = new Upload(job, files, refresh);
  uploads.push(upload);
  run(upload);
}

export function drawUploads() {
  return repeat(unfinished(), (upload) => upload.job.id, panel);
}

function unfinished() {
  uploads = uploads.filter((upload) => upload.state !== "over");
  return uploads;
}

function run(upload) {
  return attempt(async () => {
    await upload.run();
    if (upload.missingFiles === 0) {
      toast(`Sluice has the ${plural(upload.totalFiles, "file")}, and goes on even if you close this tab.`);
    }
  });
}

function cancel(upload) {
  upload.abandon();
  return attempt(() => send("POST", jobUrl(upload.job.id, "cancel")));
}

function panel(upload) {
  const stuck = upload.state === "stuck";
  const share = upload.totalBytes ? upload.sentBytes / upload.totalBytes : upload.sentFiles / upload.totalFiles;
  const refusals = upload.refused.slice(0, REFUSALS_SHOWN).map(({ key, reason }) => failure(key, reason));
  return html`
    <section class="card job upload ${upload.state}">
      <div class="job-head">
        <h2 aria-live="polite">
          ${stuck ? trouble(upload) : "Keep this tab open while it sends"}
          <span class="name from">to ${visible(upload.job.to)}</span>
        </h2>
        <div class="buttons">
          ${stuck ? waysOut(upload) : nothing}
          <button @click=${() => cancel(upload)}>Cancel the job</button>
        </div>
      </div>
      <div class="bar running"><i class="done" .style=${`width: ${share * 100}%`}></i></div>
      <p class="facts">
        <span><b>${count(upload.sentFiles)}</b> of ${plural(upload.totalFiles, "file")}</span>
        <span>${size(upload.sentBytes)} of ${size(upload.totalBytes)}</span>
      </p>
      ${refusals.length ? html`<ul class="failures">${refusals}</ul>` : nothing}
    </section>`;
}

function trouble({ missingFiles }) {
  return missingFiles ? `${plural(missingFiles, "file")} did not reach Sluice` : "The job could not be closed";
}

function waysOut(upload) {
  const them = upload.missingFiles === 1 ? "it" : "them";
  const finish = html`<button @click=${() => attempt(() => upload.close())}>Finish without ${them}</button>`;
  return html`
    <button class="primary" @click=${() => run(upload)}>Try again</button>
    ${upload.missingFiles ? finish : nothing}`;
}
