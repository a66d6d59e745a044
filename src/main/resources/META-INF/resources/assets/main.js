// Chooses the view by the address, and keeps it fresh. It is all one page, so that an upload outlives a change of view.
// A view has a title, its section of the header, load() to read what it shows, and draw() to give its markup.

import { Problem } from "./api.js";
import { JobView } from "./jobs/job-view.js";
import { Overview } from "./jobs/overview.js";
import { LabView } from "./lab/lab-view.js";
import { html, nothing, render } from "./lit.js";
import { BrowseView } from "./remotes/browse-view.js";
import { loadRemotes } from "./remotes/remotes.js";
import { RemotesView } from "./remotes/remotes-view.js";
import { callerName, isOperator, loadIdentity, signOut } from "./session.js";
import { SignIn } from "./sign-in.js";
import { moment } from "./ui/format.js";
import { keepFresh, refresh } from "./ui/live.js";
import { attempt } from "./ui/toast.js";
import { watchForDrops } from "./upload/drop.js";
import { offerUpload } from "./upload/form.js";
import { drawUploads } from "./upload/panel.js";
import { loadUploads } from "./upload/uploads.js";

const main = document.querySelector("main");
const sectionLinks = [...document.querySelectorAll("header nav a")];

let wanted = viewAt(location.hash);
/** The caller whose answers the wanted view holds. It is undefined while nobody is signed in. */
let viewer;
/** The last view that has loaded. It stays up until the next has, so that nothing flickers. */
let shown = null;
let drawn = null;
let loadedAt = null;
let trouble = null;

function viewAt(hash) {
  const [path, query] = hash.replace(/^#\/?/, "").split("?");
  const [section, id] = path.split("/");
  const parameters = new URLSearchParams(query);
  if (section === "lab" && document.getElementById("to-lab")) {
    return new LabView();
  }
  if (section === "remotes") {
    return id ? new BrowseView(id, parameters.get("folder")) : new RemotesView();
  }
  return section === "jobs" && id ? new JobView(id, parameters.get("state")) : new Overview(parameters);
}

async function load() {
  try {
    await loadIdentity();
    if (viewer !== callerName()) {
      viewer = callerName();
      wanted = viewAt(location.hash);
    }
    const view = wanted;
    await Promise.all([loadRemotes(), loadUploads()]);
    await view.load();
    shown = view;
    loadedAt = Date.now();
    trouble = null;
  } catch (problem) {
    if (problem.code === "unauthorized") {
      askForToken();
    } else {
      trouble = problem;
    }
    if (!(problem instanceof Problem)) {
      reportError(problem);
    }
  }
}

function askForToken() {
  viewer = undefined;
  trouble = null;
  shown = shown instanceof SignIn ? shown : new SignIn();
}

function draw() {
  const signedIn = shown !== null && !(shown instanceof SignIn);
  document.body.classList.toggle("is-signed-in", signedIn);
  document.body.classList.toggle("is-stale", trouble !== null);
  document.body.classList.toggle("is-caller", !isOperator());
  document.getElementById("caller").textContent = callerName();
  document.title = shown ? `${shown.title} · Sluice` : "Sluice";
  for (const link of sectionLinks) {
    link.setAttribute("aria-current", link.id === `to-${shown?.section}` ? "page" : "false");
  }
  render(html`${trouble ? troubleNotice() : nothing}${signedIn ? drawUploads() : nothing}${shown?.draw()}`, main);
  if (shown !== drawn) {
    arrive();
  }
}

/** Does what a browser would on a new page, unless the link that led here is still there, as a tab is. */
function arrive() {
  if (shown instanceof SignIn) {
    main.querySelector("input").focus();
  } else if (drawn && shown.constructor !== drawn.constructor) {
    scrollTo({ top: 0 });
    main.focus({ preventScroll: true });
  }
  drawn = shown;
}

function troubleNotice() {
  return html`
    <p class="notice bad" role="alert">
      <strong>${trouble.message}</strong>
      ${loadedAt ? `This is how things stood at ${moment(loadedAt)}.` : nothing}
      The page keeps trying.
    </p>`;
}

addEventListener("hashchange", () => {
  wanted = viewAt(location.hash);
  refresh();
});
document.getElementById("upload").addEventListener("click", () => offerUpload());
document.getElementById("sign-out")?.addEventListener("click", () => attempt(signOut));
watchForDrops(() => document.body.classList.contains("is-signed-in"), offerUpload);
keepFresh(load, draw);
