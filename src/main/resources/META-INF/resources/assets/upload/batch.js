// Sends small files many to a request, since a request costs a browser far more than a small file does.

import { jobUrl, sendBody } from "../api.js";

const MOST_FILES = 200;
/** A batch is held in memory, and a break loses all of it. */
const MOST_BYTES = 2 << 20;

export function bytesOf(files) {
  return files.reduce((sum, { file }) => sum + file.size, 0);
}

/** How many of these files, from the first on, may go together. Any one file may go alone. */
export function batchLength(files) {
  let bytes = 0;
  const candidates = files.slice(0, MOST_FILES);
  const tooMany = candidates.findIndex(({ file }) => {
    bytes += file.size;
    return bytes > MOST_BYTES;
  });
  return tooMany < 0 ? candidates.length : Math.max(1, tooMany);
}

/**
 * Adds all of the files to a job or none, and gives the job. It writes the form itself, because FormData spells a quote
 * or a line break in a name in a way that cannot be told from other names.
 */
export async function sendBatch(job, files, signal, onProgress) {
  const boundary = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const contents = await Promise.all(files.map(({ file }) => file.arrayBuffer()));
  const parts = files.flatMap(({ key, file }, place) => [
    `--${boundary}\r\nContent-Disposition: form-data; name="file"; filename*=UTF-8''${encodeURIComponent(key)}\r\n`,
    file.type ? `Content-Type: ${file.type}\r\n\r\n` : "\r\n",
    contents[place],
    "\r\n",
  ]);
  const form = new Blob([...parts, `--${boundary}--\r\n`], { type: `multipart/form-data; boundary=${boundary}` });
  const bytes = bytesOf(files);
  signal.throwIfAborted();
  return sendBody("POST", jobUrl(job.id, "files"), form, signal, (sent) => onProgress((bytes * sent) / form.size));
}
