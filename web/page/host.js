// What the game asks of the page. `crates/angry_balls/src/browser/page.rs` is the other side.

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Sends `news`, whose `detail` is for the player. */
export const events = new EventTarget();

export const random = () => Math.random();

/** @param {string} key */
export const stored = (key) => localStorage.getItem(key);

/** @param {string} key @param {string} text */
export const store = (key, text) => localStorage.setItem(key, text);

/** Covers the game with a message. The first one stays, since the rest follow from it.
 * @param {string} words */
export function showError(words) {
  if (element("loading").hidden) return;
  element("loading").hidden = true;
  element("cover").hidden = false;
  element("message").textContent = words;
}

/** @param {string} cause */
export const show_failure = (cause) => showError(`The game has stopped: ${cause}. Reload the page to start again.`);

/** The game first calls it when it has drawn something.
 * @param {string} scene a built-in scene's name, or nothing
 * @param {string} words
 * @param {string} hash where the player's last shot left the balls */
export function show_status(scene, words, hash) {
  element("cover").hidden = !element("loading").hidden;
  element("status").textContent = words;
  Object.assign(element("status").dataset, { scene, hash });
}

/** @param {string} fragment */
export function set_address(fragment) {
  try {
    history.replaceState(null, "", location.pathname + (fragment && `#${fragment}`));
  } catch {
    // Safari refuses more than a hundred changes in ten seconds.
  }
}

/** @param {string} fragment */
export async function share(fragment) {
  set_address(fragment);
  let detail = "The link to your last shot is copied, and is in the address bar.";
  try {
    await navigator.clipboard.writeText(location.href);
  } catch {
    detail = "The link to your last shot is in the address bar.";
  }
  events.dispatchEvent(new CustomEvent("news", { detail }));
}

/** @type {AudioContext | undefined} */
let audio;

/** A browser allows sound only once the player has pressed something. */
export function allowSound() {
  if (!window.AudioContext) return;
  audio ??= new AudioContext();
  audio.resume().catch(() => {});
}

/** @param {Float32Array} samples @param {number} sampleRate */
export function play_sound(samples, sampleRate) {
  if (audio?.state !== "running") return;
  const buffer = new AudioBuffer({ length: samples.length, sampleRate });
  buffer.getChannelData(0).set(samples);
  const source = new AudioBufferSourceNode(audio, { buffer });
  source.connect(audio.destination);
  source.start();
}
