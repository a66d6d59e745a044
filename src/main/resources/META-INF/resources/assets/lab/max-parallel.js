// A run under a limit, as one bar for each task.

import { LAB, send } from "../api.js";
import { html } from "../lit.js";
import { count } from "../ui/format.js";
import { select } from "./experiment.js";

export const maxParallel = {
  id: "max-parallel",
  title: "A limit is a pool",
  about: html`A task starts as soon as any slot is free, and never waits for a whole batch. At the limit,
    <code>add</code> parks its fiber. A callback cannot be parked, so it must <code>queue</code>.`,
  defaults: { maxParallel: "3", durationsMs: "900, 300, 500, 400, 200, 600, 300, 400", via: "add", producer: "fiber" },
  fields: (defaults) => html`
    <label>Limit
      <input name="maxParallel" type="number" min="1" max="1000" required value=${defaults.maxParallel}>
    </label>
    <label class="wide">Each task's time, in ms
      <input name="durationsMs" required value=${defaults.durationsMs}>
    </label>
    ${select("Tasks go in by", "via", { add: "add", queue: "queue" }, defaults)}
    ${select("From", "producer", { fiber: "a fiber", callback: "a callback" }, defaults)}`,
  run,
  draw,
};

async function run(values) {
  const times = values.durationsMs.split(/[\s,;]+/).filter(Boolean);
  const flawed = times.find((time) => !/^\d+$/.test(time));
  if (flawed) {
    throw new Error(`'${flawed}' is not a whole number of milliseconds.`);
  }
  const request = { ...values, maxParallel: Number(values.maxParallel), durationsMs: times.map(Number) };
  return send("POST", `${LAB}/max-parallel`, request);
}

function draw({ elapsedMs, peak, tasks }) {
  const width = (ms) => `width: ${(100 * ms) / Math.max(1, elapsedMs)}%`;
  const total = tasks.reduce((sum, task) => sum + task.endMs - task.startMs, 0);
  const bar = ({ startMs, endMs }, i) => html`
    <li>
      <span>Task ${i + 1}</span>
      <span class="track">
        <i class="waits" .style=${width(startMs)}></i>
        <i class="runs" .style=${width(endMs - startMs)}></i>
      </span>
      <small>${count(startMs)}–${count(endMs)} ms</small>
    </li>`;
  return html`
    <p class="facts">
      <span><b>${count(elapsedMs)} ms</b> in all</span>
      <span><b>${peak}</b> at once, at most</span>
      <span>${count(total)} ms of work</span>
    </p>
    <ol class="tasks">${tasks.map(bar)}</ol>`;
}
