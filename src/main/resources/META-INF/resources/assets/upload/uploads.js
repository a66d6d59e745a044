// The uploads that this tab has yet to hand over.

import { find, get, jobUrl } from "../api.js";
import { plural } from "../ui/format.js";
import { refresh } from "../ui/live.js";
import { attempt, toast } from "../ui/toast.js";
import { Upload } from "./upload.js";

let uploads = [];

addEventListener("beforeunload", (event) => {
  if (unfinishedUploads().some((upload) => upload.state !== "refused")) {
    event.preventDefault();
  }
});

export function unfinishedUploads() {
  uploads = uploads.filter((upload) => upload.state !== "over");
  return uploads;
}

export function uploadTo(job) {
  return unfinishedUploads().find((upload) => upload.job.id === job.id);
}

/** It takes the place of any earlier upload to the job. */
export function startUpload(job, files) {
  uploadTo(job)?.stop();
  const upload = new Upload(job, files, refresh);
  uploads.push(upload);
  runUpload(upload);
}

export function runUpload(upload) {
  return attempt(async () => {
    await upload.run();
    if (upload.missingFiles === 0) {
      toast(`Sluice has the ${plural(upload.totalFiles, "file")}, and goes on even if you close this tab.`);
      // The last files are often delivered a moment later, well before the page would look again.
      get(jobUrl(upload.job.id), { wait: "1s" }).then(refresh, refresh);
    }
  });
}

/** Finds out if a job has been cancelled or closed from elsewhere. */
export function loadUploads() {
  return Promise.all(
    unfinishedUploads().map(async (upload) => upload.observe(await find(jobUrl(upload.job.id), "job-not-found"))),
  );
}
