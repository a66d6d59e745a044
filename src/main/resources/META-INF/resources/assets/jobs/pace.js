/** How far back a rate looks, in milliseconds. */
const WINDOW = 15_000;
const SHORTEST = 900;

/** The marks of each running job that is on the page, oldest first. */
let marksById = new Map();

/** Notes how far these jobs have come, and forgets all others. */
export function notePace(jobs) {
  const at = performance.now();
  marksById = new Map(
    jobs
      .filter((job) => job.state === "running")
      .map((job) => {
        const recent = (marksById.get(job.id) ?? []).filter((mark) => at - mark.at <= WINDOW);
        return [job.id, [...recent, { at, ...job.bytes, files: job.files.total - waiting(job) }]];
      }),
  );
}

/** The files that have yet to end. */
export function waiting(job) {
  return job.files.queued + job.files.active;
}

/**
 * @returns {?{bytesPerSecond: number, filesPerSecond: number, secondsLeft: number}} null until the job has been watched
 *   for a moment; secondsLeft is infinite while it stands still
 */
export function paceOf(job) {
  const marks = marksById.get(job.id) ?? [];
  const [first, last] = [marks[0], marks.at(-1)];
  if (!first || last.at - first.at < SHORTEST) {
    return null;
  }
  // A count goes down when a transfer starts again, or failed files are retried.
  const perSecond = (figure) => (Math.max(0, figure(last) - figure(first)) * 1000) / (last.at - first.at);
  const filesPerSecond = perSecond((mark) => mark.files);
  const settled = (mark) => mark.done + mark.active + mark.skipped;
  // The size of the failed files is not known, so they are taken to be like those that wait.
  const bytesLeft = ((last.total - settled(last)) * waiting(job)) / (waiting(job) + job.files.failed);
  return {
    bytesPerSecond: perSecond((mark) => mark.done + mark.active),
    filesPerSecond,
    secondsLeft: perSecond(settled) > 0 ? bytesLeft / perSecond(settled) : waiting(job) / filesPerSecond,
  };
}
