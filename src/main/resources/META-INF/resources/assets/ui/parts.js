// Small pieces that several views draw.

import { html, nothing } from "../lit.js";
import { capitalized } from "./format.js";

/** The state of a job, a file or a remote. */
export function badge(state) {
  return html`<span class="badge ${state}">${capitalized(state)}</span>`;
}

/** @param {{label: unknown, href: string, current: boolean}[]} links */
export function tabs(name, links) {
  return html`
    <nav class="tabs" aria-label=${name}>
      ${links.map(({ label, href, current }) => html`<a href=${href} aria-current=${current || nothing}>${label}</a>`)}
    </nav>`;
}

/** A field for a number of slots. Left empty, it reads as null. */
export function limitField(label, value, hint) {
  return html`
    <label>${label}
      <input name="maxParallel" type="number" min="1" max="4096" .value=${value ?? ""}>
      <small>${hint}</small>
    </label>`;
}

export function limitIn(fields) {
  return fields.get("maxParallel") ? Number(fields.get("maxParallel")) : null;
}
