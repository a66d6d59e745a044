import { html } from "../lit.js";

const MINUTE = 60_000;
export const LONGEST_SPAN = 5 * MINUTE;

/** Samples come a second apart. A longer silence than this is drawn as a gap. */
const LONGEST_STEP = 5000;

/**
 * A remote's slots in use against its limit, up to now.
 *
 * @param {{at: number, active: number, workingLimit: number, maxParallel: number}[]} points oldest first
 */
export function slotChart(points, limit) {
  const end = points.at(-1)?.at ?? 0;
  const minutes = Math.max(1, Math.ceil((end - (points[0]?.at ?? 0)) / MINUTE));
  const peak = Math.max(0, ...points.map((point) => point.active));
  const top = Math.max(limit, peak, ...points.map((point) => point.maxParallel));
  const x = (at) => (100 - (100 * (end - at)) / (minutes * MINUTE)).toFixed(2);
  const y = (slots) => (100 - (100 * slots) / top).toFixed(1);

  // Each sample stands for the time since the one before.
  const steps = (run, figure) =>
    run.slice(1).flatMap((point, i) => [run[i], point].map(({ at }) => `${x(at)},${y(figure(point))}`));
  const runs = unbrokenRuns(points).filter((run) => run.length > 1);
  const line = (figure) => runs.map((run) => `M${steps(run, figure)}`).join("");
  const band = (upper, lower) =>
    runs.map((run) => `M${[...steps(run, upper), ...steps(run, lower).reverse()]}Z`).join("");

  const active = (point) => point.active;
  const allowed = (point) => point.workingLimit;
  const most = (point) => point.maxParallel;
  return html`
    <div class="chart" role="img" aria-label=${`At most ${peak} slots were in use in the last ${minutes} min`}>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none">
        <path class="withheld" d=${band(most, allowed)}></path>
        <path class="in-use" d=${band(active, () => 0)}></path>
        <path class="in-use-edge" d=${line(active)}></path>
        <path class="limit" d=${line(most)}></path>
      </svg>
      <span class="scale"><span>${top}</span><span>0</span></span>
      <span class="axis"><span>${minutes} min ago</span><span>now</span></span>
    </div>`;
}

function unbrokenRuns(points) {
  const runs = [];
  points.forEach((point, i) => {
    if (i === 0 || point.at - points[i - 1].at > LONGEST_STEP) {
      runs.push([]);
    }
    runs.at(-1).push(point);
  });
  return runs;
}
