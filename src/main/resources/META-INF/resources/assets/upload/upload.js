import { fileUrl, get, jobUrl, putFile, send } from "../api.js";
import { batchLength, bytesOf, sendBatch } from "./batch.js";
import { isReadable } from "./drop.js";
import { forgetKeys, missingCount } from "./missing.js";
import { endUploadsTo, PIECE, sendResumably } from "./tus.js";

/** A browser opens six connections to a host, and the rest of the page needs some. */
const AT_ONCE = 3;
/** After this many failures in a row on one of them, its next file would fare no better. */
const MOST_FAILURES_IN_A_ROW = 3;
/** Refusals of the file itself, which it would get again. */
const FINAL = ["body-too-large", "invalid-key", "key-conflict"];

/**
 * Hands files from this browser to a job. It closes the job only when that has all the files that it expects, or the
 * user has given up on the rest.
 */
export class Upload {
  /** @type {"sending" | "stuck" | "refused" | "over"} "refused" is for a job that somebody else has closed */
  state = "sending";
  sentFiles = 0;

  /** @type {{key: string, file: File, reason: string, final: boolean}[]} */
  #failed = [];
  #waiting;
  #sentBytes = 0;
  #bytesOnTheWay = new Map();
  #stop = new AbortController();
  #onState;

  constructor(job, files, onState) {
    this.job = job;
    this.totalFiles = files.length;
    this.totalBytes = bytesOf(files);
    this.#waiting = [...files];
    this.#onState = onState;
  }

  get missingFiles() {
    return this.totalFiles - this.sentFiles;
  }

  get sentBytes() {
    return [...this.#bytesOnTheWay.values()].reduce((sum, bytes) => sum + bytes, this.#sentBytes);
  }

  /** The files that did not go, each with its reason. While it sends, only those that it has tried. */
  get missing() {
    const untried = this.state === "sending" ? [] : this.#waiting;
    return [...this.#failed, ...untried.map(({ key }) => ({ key, reason: "Not tried." }))];
  }

  get canTryAgain() {
    return this.missingFiles === 0 || this.#waiting.length > 0 || this.#failed.some(({ final }) => !final);
  }

  /** Sends what Sluice lacks. Those that failed before go last, so they cannot hold up the others. */
  async run() {
    this.#waiting = [...this.#waiting, ...this.#failed.filter(({ final }) => !final)];
    this.#failed = this.#failed.filter(({ final }) => final);
    this.#become("sending");
    await Promise.all(Array.from({ length: AT_ONCE }, () => this.#sendWaiting()));
    if (this.state !== "sending") {
      return;
    }
    if (this.missingFiles > 0) {
      this.#become("stuck");
    } else if (missingCount(this.job) > 0) {
      this.#become("over");
    } else {
      await this.#close();
    }
  }

  /** Takes note of how the job stands, or with null, that it has been forgotten. */
  observe(job) {
    if (this.state === "over" || this.state === "refused") {
      return;
    }
    if (job && job.files.total >= this.job.files.total) {
      this.job = job;
    }
    // A job that has all its files may close before the last answers are in.
    const complete = job && job.state !== "cancelled" && missingCount(job) === 0;
    if (complete && this.state === "stuck" && job.doneAdding) {
      this.#become("over");
    } else if (!job || (!complete && job.doneAdding) || job.state === "cancelled") {
      this.#become(this.missingFiles > 0 ? "refused" : "over");
      this.#stop.abort();
      endUploadsTo(this.job);
    }
  }

  /** Stops sending, and drops what has arrived of unfinished files. It leaves the job as it is. */
  abandon() {
    this.stop();
    endUploadsTo(this.job);
  }

  /** Stops sending. Another upload to the job can go on from here. */
  stop() {
    this.#become("over");
    this.#stop.abort();
  }

  async #close() {
    try {
      await send("POST", jobUrl(this.job.id, "done-adding"));
    } catch (problem) {
      this.#become("stuck");
      throw problem;
    }
    forgetKeys(this.job);
    this.#become("over");
  }

  /** A batch fails as a whole, and may not say for which file. So its files go again in halves, and at last alone. */
  async #sendWaiting() {
    const halves = [];
    let failuresInARow = 0;
    const hasWork = () => halves.length + this.#waiting.length > 0;
    while (this.state === "sending" && hasWork() && failuresInARow < MOST_FAILURES_IN_A_ROW) {
      const files = halves.shift() ?? this.#waiting.splice(0, batchLength(this.#waiting));
      try {
        await this.#send(files);
        failuresInARow = 0;
      } catch (problem) {
        if (files.length > 1 && !this.#stop.signal.aborted) {
          const middle = Math.ceil(files.length / 2);
          halves.unshift(files.slice(0, middle), files.slice(middle));
        } else {
          const failure = await this.#explain(problem, files[0].file);
          this.#failed.push(...files.map(({ key, file }) => ({ key, file, ...failure })));
          failuresInARow += failure.final ? 0 : 1;
        }
      }
    }
    this.#waiting.unshift(...halves.flat());
  }

  async #send(files) {
    try {
      const job = await this.#handOver(files, (bytes) => this.#bytesOnTheWay.set(files, bytes));
      this.job = job.files.total >= this.job.files.total ? job : this.job;
      this.sentFiles += files.length;
      this.#sentBytes += bytesOf(files);
    } finally {
      this.#bytesOnTheWay.delete(files);
    }
  }

  /** Gives the job, with the files counted. */
  async #handOver(files, onProgress) {
    if (files.length > 1) {
      return sendBatch(this.job, files, this.#stop.signal, onProgress);
    }
    const [{ key, file }] = files;
    if (file.size <= PIECE) {
      return putFile(fileUrl(this.job.id, key), file, this.#stop.signal, onProgress);
    }
    await sendResumably(this.job, key, file, this.#stop.signal, onProgress);
    const counted = { ...this.job.files, total: this.job.files.total + 1 };
    return get(jobUrl(this.job.id)).catch(() => ({ ...this.job, files: counted }));
  }

  async #explain(problem, file) {
    if (this.#stop.signal.aborted) {
      return { reason: "Stopped on its way.", final: true };
    }
    if (problem.code === "unreachable" && !(await isReadable(file))) {
      return { reason: "It has changed or gone since it was chosen. Choose it again.", final: true };
    }
    return { reason: problem.message, final: FINAL.includes(problem.code) };
  }

  #become(state) {
    this.state = state;
    this.#onState();
  }
}
