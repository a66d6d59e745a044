// The three styles' traces as timelines, side by side. Time runs down, and each thread has a track.

import { get, LAB } from "../api.js";
import { html } from "../lit.js";
import { plural } from "../ui/format.js";
import { select } from "./experiment.js";

const STYLES = { callbacks: "Nested callbacks", uni: "A Uni chain", sequential: "Sequential, on fibers" };

export const styles = {
  id: "styles",
  title: "Three styles, one schedule",
  about: `The same three steps, written in three ways. Work that is scheduled in one tick runs in the next, so all
    chains end on tick 3, however many there are. Over HTTP, a step runs in the tick after its answer.`,
  defaults: { chains: "1", io: "tick" },
  fields: (defaults) => [
    select("Chains", "chains", { 1: "1", 2: "2", 3: "3", 4: "4" }, defaults),
    select("Each step waits for", "io", { tick: "the next tick", http: "an HTTP call" }, defaults),
  ],
  run,
  draw,
};

/** One after another, so that none slows the next. */
async function run(query) {
  const reports = [];
  for (const [style, name] of Object.entries(STYLES)) {
    reports.push({ name, ...(await get(`${LAB}/styles/${style}`, query)) });
  }
  return reports;
}

function draw(reports) {
  const rows = Math.max(...reports.map((report) => report.ticks)) + 2;
  return html`<div class="timelines" .style=${`--rows: ${rows}`}>${reports.map(timeline)}</div>`;
}

function timeline({ name, result, ticks, elapsedMs, trace }) {
  const threads = [...new Set(trace.map((event) => event.thread))];
  const line = ({ thread, event, detail }) => html`
    <li class=${event} .style=${`--track: ${threads.indexOf(thread)}`}>
      <b>${event}</b>
      <span class="key">${detail}</span>
      <small>${thread.includes("eventloop") ? "loop" : thread}</small>
    </li>`;
  const tick = (_, number) => html`
    <div class="tick">
      <h4>Tick ${number}</h4>
      <ol>${trace.filter((event) => event.tick === number).map(line)}</ol>
    </div>`;
  return html`
    <section class="timeline" .style=${`--tracks: ${threads.length}`}>
      <header>
        <h3>${name}</h3>
        <p class="facts"><span>${result}</span><span>${plural(ticks, "tick")}</span><span>${elapsedMs} ms</span></p>
      </header>
      ${Array.from({ length: ticks + 1 }, tick)}
    </section>`;
}
