// What an operator can do to a job.

import { jobUrl, send } from "../api.js";
import { html, nothing } from "../lit.js";
import { Dialog } from "../ui/dialog.js";
import { plural, visible } from "../ui/format.js";
import { limitField, limitIn } from "../ui/parts.js";
import { attempt, toast } from "../ui/toast.js";
import { waiting } from "./pace.js";
import { isFinished } from "./progress.js";

/** The buttons that a job has wherever it is shown. */
export function steering(job) {
  const paused = job.state === "paused";
  const canRetry = job.state === "failed" || (job.files.failed > 0 && !isFinished(job));
  return html`
    ${canRetry ? button("Retry", () => steer(job, "retry", "Failed files are queued again.")) : nothing}
    ${
      isFinished(job)
        ? nothing
        : html`
          ${button(paused ? "Resume" : "Pause", () => (paused ? steer(job, "resume", "Resumed.") : pause(job)))}
          ${button("Cancel", () => confirmCancel(job))}`
    }`;
}

/** The rarer ones, for the job's own view. */
export function moreSteering(job) {
  if (isFinished(job)) {
    return button("Forget", () => confirmForget(job));
  }
  const open = !job.doneAdding && !job.from;
  return html`
    ${open ? button("Done adding", () => confirmDoneAdding(job)) : nothing}
    ${button("Change limit", () => changeLimit(job))}`;
}

function button(label, action) {
  return html`<button type="button" @click=${action}>${label}</button>`;
}

function steer(job, verb, outcome) {
  return attempt(async () => {
    await send("POST", jobUrl(job.id, verb));
    toast(outcome);
  });
}

function pause(job) {
  return steer(job, "pause", "Paused. Requests that are open will finish.");
}

function confirmCancel(job) {
  new Dialog({
    title: "Cancel this job?",
    body: () => html`
      <p>Sluice drops the ${plural(waiting(job), "file")} still to go to <b class="name">${visible(job.to)}</b>.
        What has been delivered stays there. A cancelled job cannot be resumed.</p>`,
    verb: "Cancel the job",
    dangerous: true,
    submit: () => send("POST", jobUrl(job.id, "cancel")),
  });
}

function confirmDoneAdding(job) {
  new Dialog({
    title: "Close this job to new files?",
    body: () => html`<p>It finishes once the files that it has are sent. Whoever is still adding to it is refused.</p>`,
    verb: "Close the job",
    submit: () => send("POST", jobUrl(job.id, "done-adding")),
  });
}

function confirmForget(job) {
  const consent = html`
    <label class="check">
      <input name="force" type="checkbox"> Also delete uploaded files that were never delivered
    </label>`;
  new Dialog({
    title: "Forget this job?",
    body: () => html`
      <p>Sluice drops its record of the job and its files. Nothing changes on the remote.</p>
      ${job.files.failed && !job.from ? consent : nothing}`,
    verb: "Forget the job",
    dangerous: true,
    submit: async (fields) => {
      await send("DELETE", `${jobUrl(job.id)}?force=${fields.has("force")}`).catch((problem) => {
        throw problem.code === "undelivered-bodies"
          ? new Error("Sluice holds uploaded files of this job that were never delivered. Retry it, or tick the box.")
          : problem;
      });
      location.hash = "#/";
    },
  });
}

function changeLimit(job) {
  new Dialog({
    title: "Change the job's limit",
    body: () => html`
      ${limitField("Requests at once", job.maxParallel, "Leave it empty to be limited by the remote alone.")}
      <label>Weight
        <input name="weight" type="number" min="1" max="1000" required .value=${job.weight}>
        <small>Its share of the turns among the jobs on this remote.</small>
      </label>`,
    verb: "Save",
    submit: (fields) =>
      send("PATCH", jobUrl(job.id), { maxParallel: limitIn(fields), weight: Number(fields.get("weight")) }),
  });
}
