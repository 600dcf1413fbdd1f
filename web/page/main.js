// Loads the game, and passes it what happens on the page.

import start, * as game from "./game.js";
import { allowSound, element, events, show_failure, showError } from "./host.js";
import { hearTouchKeyboard, shareKeys } from "./keys.js";
import { askForSensor, followSensor } from "./sensor.js";

/** A dropped file is read whole, into memory that a page never gets back. */
const LARGEST_FILE = 32 << 20;

function hasWebGl2() {
  const context = document.createElement("canvas").getContext("webgl2");
  context?.getExtension("WEBGL_lose_context")?.loseContext();
  return context !== null;
}

async function download() {
  const response = await fetch("game_bg.wasm.gz");
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
  const bar = /** @type {HTMLProgressElement} */ (element("loading"));
  const counter = new TransformStream({
    transform(chunk, out) {
      bar.value += chunk.length;
      out.enqueue(chunk);
    },
  });
  const file = await new Response(response.body.pipeThrough(counter)).blob();
  // Some servers have the browser unpack it on the way.
  const isPacked = (await file.slice(1, 4).text()) !== "asm";
  const stream = isPacked ? file.stream().pipeThrough(new DecompressionStream("gzip")) : file.stream();
  return new Response(stream, { headers: { "Content-Type": "application/wasm" } });
}

function listen() {
  const canvas = element("game");
  canvas.focus();
  canvas.addEventListener("webglcontextlost", () => show_failure("the browser took the graphics away"));
  shareKeys(canvas);
  addEventListener("keyup", allowSound);
  addEventListener("pointerup", () => {
    allowSound();
    if (element("status").dataset.scene === "tilt") askForSensor();
  });
  addEventListener("popstate", () => game.follow_address());
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", async (event) => {
    event.preventDefault();
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    try {
      if (file.size > LARGEST_FILE) throw new Error(`a browser takes at most ${LARGEST_FILE >> 20} MiB`);
      game.open_file(file.name, new Uint8Array(await file.arrayBuffer()));
    } catch (error) {
      game.complain(`Cannot open ${file.name}: ${causeOf(error)}`);
    }
  });
  events.addEventListener("news", (event) => game.tell(/** @type {CustomEvent<string>} */ (event).detail));
  followSensor(game.feel_slope);
}

/** @param {unknown} error */
const causeOf = (error) => (error instanceof Error ? error.message : String(error));

if (hasWebGl2()) {
  try {
    element("message").textContent = "Loading…";
    const module = await download();
    element("message").textContent = "Racking the balls…";
    hearTouchKeyboard();
    await start({ module_or_path: module });
    listen();
  } catch (error) {
    showError(`The game could not be loaded: ${causeOf(error)}.`);
  }
} else {
  showError("The game needs WebGL 2, which this browser lacks or has switched off.");
}
