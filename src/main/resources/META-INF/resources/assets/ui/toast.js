// A line that says what came of something that the user did.

import { refresh } from "./live.js";

let timer;

export function toast(text, tone = "") {
  const line = document.getElementById("toast");
  line.textContent = text;
  line.className = tone;
  clearTimeout(timer);
  timer = setTimeout(() => line.replaceChildren(), tone === "bad" ? 10_000 : 4000);
}

/** Does something through the API, says why if it is refused, and shows how things stand afterwards. */
export async function attempt(action) {
  try {
    await action();
  } catch (problem) {
    toast(problem.message, "bad");
  }
  refresh();
}
