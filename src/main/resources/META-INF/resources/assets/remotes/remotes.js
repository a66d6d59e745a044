// The remotes: how they stand now, and how they stood in the last few minutes.

import { get, REMOTES, send } from "../api.js";
import { html, nothing, repeat } from "../lit.js";
import { Dialog } from "../ui/dialog.js";
import { count, visible } from "../ui/format.js";
import { badge, limitField, limitIn } from "../ui/parts.js";
import { LONGEST_SPAN, slotChart } from "./slot-chart.js";

let current = [];
let history = [];

export async function loadRemotes() {
  const [list, samples] = await Promise.all([get(REMOTES), get("/dashboard/history", { after: history.at(-1)?.at })]);
  current = list;
  history = [...history, ...samples].filter((sample, _, all) => all.at(-1).at - sample.at <= LONGEST_SPAN);
}

export function remotes() {
  return current;
}

/** A name for instructions to use. */
export function exampleRemote() {
  return current.find((remote) => remote.writable)?.name ?? "REMOTE";
}

export function drawRemotes(title, shown) {
  const sources = shown.filter((remote) => !remote.writable).map((remote) => remote.name);
  const destinations = shown.filter((remote) => remote.writable);
  return html`
    <section aria-labelledby="remotes">
      <div class="heading">
        <h2 id="remotes">${title}</h2>
        <p class="legend" aria-hidden="true">
          <span class="in-use">In use</span><span class="limit">Limit</span><span class="withheld">Held back</span>
        </p>
      </div>
      <ul class="remotes">${repeat(destinations, (remote) => remote.name, card)}</ul>
      ${sources.length ? html`<p class="sources">Read-only: ${sources.join(", ")}</p>` : nothing}
    </section>`;
}

function card(remote) {
  const points = history.flatMap((sample) =>
    sample.remotes.filter((then) => then.name === remote.name).map((then) => ({ ...then, at: sample.at })),
  );
  const lowered = html`<span class="warn">(${count(remote.workingLimit)} for now)</span>`;
  return html`
    <li class="card remote" id="remote-${remote.name}">
      <div class="remote-head">
        <h3 class="name">${remote.name}</h3>
        <span class="type">${remote.type}</span>
        ${badge(remote.state)}
      </div>
      <div class="remote-head">
        <p class="slots">
          <b>${count(remote.active)}</b> of ${count(remote.maxParallel)} slots
          ${remote.state === "throttled" ? lowered : nothing}
        </p>
        <button class="quiet" aria-label=${`Change limit of ${remote.name}`} @click=${() => changeLimit(remote)}>
          Change limit
        </button>
      </div>
      ${slotChart(points, remote.maxParallel)}
      ${remote.reason ? html`<p class="notice warn">${visible(remote.reason)}</p>` : nothing}
    </li>`;
}

function changeLimit(remote) {
  new Dialog({
    title: `Change the limit of ${remote.name}`,
    body: () =>
      limitField(
        "Requests at once",
        remote.maxParallel,
        "It holds on all nodes, also after a restart. Leave it empty to go back to the limit in the settings.",
      ),
    verb: "Save",
    submit: (fields) =>
      send("PATCH", `${REMOTES}/${encodeURIComponent(remote.name)}`, { maxParallel: limitIn(fields) }),
  });
}
