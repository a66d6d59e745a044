// When the page reads from the service, and when it draws.

const INTERVAL = 1000;

let draw = () => {};
let drawWanted = false;
let wake = () => {};
let loadWanted = false;

/** Draws soon, once, however often it is called. */
export function redraw() {
  if (!drawWanted) {
    drawWanted = true;
    requestAnimationFrame(() => {
      drawWanted = false;
      draw();
    });
  }
}

/** Loads now, or right after the load that is under way. */
export function refresh() {
  loadWanted = true;
  wake();
}

/** Loads and draws for ever. Loads never overlap, so an old answer cannot replace a newer one. A hidden tab rests. */
export async function keepFresh(load, drawPage) {
  draw = drawPage;
  document.addEventListener("visibilitychange", refresh);
  for (;;) {
    loadWanted = false;
    await load();
    redraw();
    if (!loadWanted) {
      await new Promise((resolve) => {
        wake = resolve;
        if (!document.hidden) {
          setTimeout(resolve, INTERVAL);
        }
      });
    }
  }
}
