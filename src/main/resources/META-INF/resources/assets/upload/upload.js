import { jobUrl, putFile, send } from "../api.js";

/** A browser opens six connections to a host, and the rest of the page needs some. */
const AT_ONCE = 3;
/** After this many refusals in a row, the next file would fare no better. */
const PATIENCE = 6;

/**
 * Hands files from this browser to a job. It closes the job only when Sluice has every one, or the user has given up
 * on the rest, so a job that lacks a file never passes for a success unnoticed.
 */
export class Upload {
  /** @type {"sending" | "stuck" | "over"} */
  state = "sending";
  sentFiles = 0;
  /** @type {{key: string, file: File, reason: string}[]} */
  refused = [];

  #waiting;
  #sentBytes = 0;
  #bytesOnTheWay = new Map();
  #refusedInARow = 0;
  #stop = new AbortController();
  #onState;

  constructor(job, files, onState) {
    this.job = job;
    this.totalFiles = files.length;
    this.totalBytes = files.reduce((sum, { file }) => sum + file.size, 0);
    this.#waiting = [...files];
    this.#onState = onState;
  }

  get missingFiles() {
    return this.totalFiles - this.sentFiles;
  }

  get sentBytes() {
    return [...this.#bytesOnTheWay.values()].reduce((sum, bytes) => sum + bytes, this.#sentBytes);
  }

  /** Sends what Sluice lacks. Those that it refused before go last, so they cannot hold up the others. */
  async run() {
    this.#waiting = [...this.#waiting, ...this.refused];
    this.refused = [];
    this.#refusedInARow = 0;
    this.#become("sending");
    await Promise.all(Array.from({ length: AT_ONCE }, () => this.#sendWaiting()));
    if (this.state === "over") {
      return;
    }
    if (this.missingFiles > 0) {
      this.#become("stuck");
    } else {
      await this.close();
    }
  }

  /** Lets the job finish with the files that it has. */
  async close() {
    try {
      await send("POST", jobUrl(this.job.id, "done-adding"));
    } catch (problem) {
      this.#become("stuck");
      throw problem;
    }
    this.#become("over");
  }

  /** Stops sending, and leaves the job as it is. */
  abandon() {
    this.#become("over");
    this.#stop.abort();
  }

  async #sendWaiting() {
    while (this.state === "sending" && this.#waiting.length > 0 && this.#refusedInARow < PATIENCE) {
      await this.#send(this.#waiting.shift());
    }
  }

  async #send({ key, file }) {
    try {
      await putFile(this.job.id, key, file, this.#stop.signal, (bytes) => this.#bytesOnTheWay.set(file, bytes));
      this.sentFiles++;
      this.#sentBytes += file.size;
      this.#refusedInARow = 0;
    } catch (problem) {
      this.refused.push({ key, file, reason: problem.message });
      this.#refusedInARow++;
    }
    this.#bytesOnTheWay.delete(file);
  }

  #become(state) {
    this.state = state;
    this.#onState();
  }
}
