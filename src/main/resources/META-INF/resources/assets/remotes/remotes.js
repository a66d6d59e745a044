// The remotes: how they stand now, and how they stood in the last few minutes.

import { get, REMOTES } from "../api.js";
import { html, nothing, repeat } from "../lit.js";
import { callerName, isOperator } from "../session.js";
import { count, moment, visible } from "../ui/format.js";
import { badge, button } from "../ui/parts.js";
import { browseLink, readableFolders } from "./browse-view.js";
import { LONGEST_SPAN, slotChart } from "./slot-chart.js";
import { changeLimit, clearOverride, confirmPause, isOverridden, resume } from "./steering.js";

let current = [];
let history = [];
let historyOf = null;

export async function loadRemotes() {
  if (historyOf !== callerName()) {
    historyOf = callerName();
    history = [];
  }
  const [list, samples] = await Promise.all([get(REMOTES), get("/dashboard/history", { after: history.at(-1)?.at })]);
  current = list;
  history = [...history, ...samples].filter((sample, _, all) => all.at(-1).at - sample.at <= LONGEST_SPAN);
}

export function remotes() {
  return current;
}

export function drawRemotes(title, shown) {
  return html`
    <section aria-labelledby="remotes">
      <div class="heading">
        <h2 id="remotes">${title}</h2>
        <p class="legend" aria-hidden="true">
          <span class="in-use">In use</span><span class="limit">Limit</span><span class="withheld">Held back</span>
        </p>
      </div>
      <ul class="remotes">${repeat(shown, (remote) => remote.name, card)}</ul>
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
        <span class="type">${remote.type} · ${remote.allow.join(", ") || "no jobs"}</span>
        ${badge(remote.paused ? "paused" : remote.state)}
      </div>
      <div class="remote-head">
        <p class="slots">
          <b>${count(remote.active)}</b> of ${count(remote.maxParallel)} slots
          ${remote.state === "throttled" ? lowered : nothing}
        </p>
        ${isOperator() ? controls(remote) : nothing}
      </div>
      ${isOperator() && isOverridden(remote) ? override(remote) : nothing}
      ${slotChart(points, remote.maxParallel)}
      ${remote.reason && !remote.paused ? html`<p class="notice warn">${visible(remote.reason)}</p>` : nothing}
      ${lastError(remote)}
      ${mayBrowse(remote) ? html`<a class="to-files" href=${browseLink(remote.name)}>Browse files</a>` : nothing}
    </li>`;
}

function mayBrowse(remote) {
  return remote.listable && readableFolders(remote.name).length > 0;
}

function controls(remote) {
  return html`
    <div class="buttons" role="group" aria-label=${`Remote ${remote.name}`}>
      ${button(remote.paused ? "Resume" : "Pause", () => (remote.paused ? resume : confirmPause)(remote), "quiet")}
      ${button("Change limit", () => changeLimit(remote), "quiet")}
    </div>`;
}

function override(remote) {
  return html`
    <div class="remote-head override">
      <small>Overrides the ${count(remote.configuredMaxParallel)} in the settings</small>
      ${button("Clear", () => clearOverride(remote), "quiet")}
    </div>`;
}

function lastError({ lastError: error }) {
  return error ? html`<p class="last-error">Last error, at ${moment(error.at)}: ${visible(error.reason)}</p>` : nothing;
}
