// Turns what is dropped on the page, or chosen in a file field, into files with keys: {key: string, file: File}.

import { count } from "../ui/format.js";

/** The browser holds the whole list, and sends only while the tab is open. */
const MOST_FILES = 20_000;

/** Calls onFiles with a promise of the files, for each drop that comes while accepts() says yes. */
export function watchForDrops(accepts, onFiles) {
  const hint = document.getElementById("drop-hint");
  const handle = (type, handler) =>
    document.addEventListener(type, (event) => {
      if (event.dataTransfer.types.includes("Files")) {
        // Or the browser would leave the page to show the file.
        event.preventDefault();
        if (accepts()) {
          handler(event);
        }
      }
    });
  // Entering an element comes before leaving the last, so the count is 0 only outside the page.
  let entered = 0;
  const showHint = (elements) => {
    entered = Math.max(0, elements);
    hint.hidden = entered === 0;
  };
  handle("dragenter", () => showHint(entered + 1));
  handle("dragleave", () => showHint(entered - 1));
  handle("dragover", (event) => {
    event.dataTransfer.dropEffect = "copy";
  });
  handle("drop", (event) => {
    showHint(0);
    onFiles(dropped([...event.dataTransfer.items].filter((item) => item.kind === "file")));
  });
}

export async function chosen(field) {
  checkCount(field.files.length);
  return [...field.files].map((file) => ({ key: file.webkitRelativePath || file.name, file }));
}

async function dropped(items) {
  // The items can be read only until the event ends, so before the first await.
  const roots = items.map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  const found = [];
  const add = (key, open) => checkCount(found.push({ key, open }));
  for (const { entry, file } of roots) {
    if (entry?.isDirectory) {
      await walk(entry, entry.name, add);
    } else {
      add(file.name, () => file);
    }
  }
  // Opening a file is slow beside listing it, so none is opened until their number is known to be acceptable.
  return Promise.all(found.map(async ({ key, open }) => ({ key, file: await open() })));
}

async function walk(folder, path, add) {
  const reader = folder.createReader();
  // A reader gives a batch at a time, and an empty one at the end.
  const nextBatch = () => read(path, (resolve, reject) => reader.readEntries(resolve, reject));
  for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
    for (const entry of batch) {
      const key = `${path}/${entry.name}`;
      if (entry.isDirectory) {
        await walk(entry, key, add);
      } else {
        add(key, () => read(key, (resolve, reject) => entry.file(resolve, reject)));
      }
    }
  }
}

function read(path, start) {
  return new Promise(start).catch(() => {
    throw new Error(`The browser cannot read ${path}, so nothing was chosen.`);
  });
}

function checkCount(files) {
  if (files > MOST_FILES) {
    throw new Error(`That is over ${count(MOST_FILES)} files. Send them with 'sluice upload', which can resume.`);
  }
}
