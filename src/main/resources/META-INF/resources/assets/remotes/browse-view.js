import { get, remoteUrl } from "../api.js";
import { html, nothing } from "../lit.js";
import { grantsTo, isOperator } from "../session.js";
import { moment, size, visible } from "../ui/format.js";
import { redraw, refresh } from "../ui/live.js";
import { button, errorNotice } from "../ui/parts.js";

const PAGE = 100;
/** The service gives a listing up after 30 s, and says why. */
const TIMEOUT = 40_000;

export function browseLink(remote, folder = "") {
  return `#/remotes/${encodeURIComponent(remote)}${folder ? `?${new URLSearchParams({ folder })}` : ""}`;
}

/** The folders of a remote at which the caller may start to read. The empty one is the root. */
export function readableFolders(remote) {
  const own = grantsTo("read").filter((location) => location.startsWith(`${remote}:`));
  return isOperator() ? [""] : own.map((location) => location.slice(remote.length + 1));
}

/** One folder of a remote, a page at a time. A listing costs the remote requests, so it is read only when asked for. */
export class BrowseView {
  section = "remotes";
  #remote;
  #folder;
  /** Cursors lead only forward, so this is the way back. */
  #cursors = [];
  /** The latest request. Once it has ended, it has a page or a problem. */
  #listing = null;

  constructor(remote, folder) {
    this.#remote = remote;
    this.#folder = (folder ?? "").replace(/\/+$/, "");
  }

  get title() {
    return visible(`${this.#remote}:${this.#folder}`);
  }

  /** It does not wait for the listing, which must not hold up the rest of the page. */
  load() {
    if (this.#listing === null) {
      this.#read(this.#cursors);
    }
  }

  draw() {
    return html`
      <section class="browse" aria-label="Files on the remote">
        <div class="heading">
          <nav aria-label="Folders above">${this.#breadcrumbs()}</nav>
          ${button("Refresh", () => this.#read(this.#cursors), "quiet")}
        </div>
        ${this.#contents()}
        ${this.#pager()}
      </section>`;
  }

  async #read(cursors) {
    const listing = {};
    this.#listing = listing;
    this.#cursors = cursors;
    redraw();
    try {
      listing.page = this.#waysToGrants() ?? (await this.#fetch());
    } catch (problem) {
      listing.problem = problem;
      if (problem.code === "unauthorized") {
        refresh();
      }
    }
    redraw();
  }

  #fetch() {
    const parameters = { prefix: this.#folder, shallow: true, limit: PAGE, cursor: this.#cursors.at(-1) };
    return get(remoteUrl(this.#remote, "files"), parameters, TIMEOUT);
  }

  /** Above its grants, a caller is shown the folders that lead to them. Null anywhere else. */
  #waysToGrants() {
    const here = withSlash(this.#folder);
    const granted = readableFolders(this.#remote).map(withSlash);
    const below = granted.filter((folder) => folder.startsWith(here));
    if (below.length === 0 || granted.some((folder) => here.startsWith(folder))) {
      return null;
    }
    const ways = below.map((folder) => folder.slice(0, folder.indexOf("/", here.length) + 1));
    return { folders: [...new Set(ways)].sort(), items: [], next: null, onlyGranted: true };
  }

  #breadcrumbs() {
    const names = this.#folder ? this.#folder.split("/") : [];
    const crumbs = [this.#remote, ...names].map((name, depth) =>
      depth === names.length
        ? html`<li><h1 class="name">${visible(name)}</h1></li>`
        : html`<li><a class="name" href=${browseLink(this.#remote, names.slice(0, depth).join("/"))}>${visible(name)}</a></li>`,
    );
    return html`<ol class="breadcrumbs">${crumbs}</ol>`;
  }

  #contents() {
    const { page, problem } = this.#listing;
    if (problem) {
      return errorNotice(visible(problem.message));
    }
    if (!page) {
      return html`<p class="card empty" role="status">Reading the folder…</p>`;
    }
    if (page.folders.length + page.items.length === 0) {
      const text = this.#cursors.length ? "No more files." : "No files here. The folder is empty, or does not exist.";
      return html`<p class="card empty" role="status">${text}</p>`;
    }
    return html`
      <div class="card">
        <table class="files">
          <thead><tr><th>Name</th><th class="number">Size</th><th class="number">Modified</th></tr></thead>
          <tbody>${page.folders.map((key) => this.#folderRow(key))}${page.items.map((file) => this.#fileRow(file))}</tbody>
        </table>
      </div>
      ${page.onlyGranted ? html`<p class="unlisted">Only the folders that lead to your grants are shown.</p>` : nothing}`;
  }

  #folderRow(key) {
    const link = browseLink(this.#remote, key.slice(0, -1));
    return html`<tr><td colspan="3"><a class="key" href=${link}>${this.#nameOf(key)}</a></td></tr>`;
  }

  #fileRow(file) {
    return html`
      <tr>
        <td><span class="key">${this.#nameOf(file.key)}</span></td>
        <td class="number">${size(file.size)}</td>
        <td class="number"><time datetime=${file.modifiedAt}>${moment(file.modifiedAt)}</time></td>
      </tr>`;
  }

  /** An address may name a file, which is then listed alone. */
  #nameOf(key) {
    return visible(key.slice(key === this.#folder ? key.lastIndexOf("/") + 1 : withSlash(this.#folder).length));
  }

  #pager() {
    const next = this.#listing.page?.next;
    const turnTo = (cursors) => {
      scrollTo({ top: 0 });
      this.#read(cursors);
    };
    if (this.#cursors.length === 0 && !next) {
      return nothing;
    }
    return html`
      <div class="buttons pager">
        <button ?disabled=${this.#cursors.length === 0} @click=${() => turnTo(this.#cursors.slice(0, -1))}>Previous</button>
        <button ?disabled=${!next} @click=${() => turnTo([...this.#cursors, next])}>Next</button>
      </div>`;
  }
}

function withSlash(folder) {
  return folder === "" || folder.endsWith("/") ? folder : `${folder}/`;
}
