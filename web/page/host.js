// What the game asks of the page. `crates/angry_balls/src/platform/browser/page.rs` is the other side.

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Sends `news`, whose `detail` is for the player. */
export const events = new EventTarget();

export const random = () => Math.random();

/** @param {number} count */
export const secret_bytes = (count) => crypto.getRandomValues(new Uint8Array(count));

/** @param {string} key */
export const stored = (key) => localStorage.getItem(key);

/** @param {string} key @param {string} text */
export const store = (key, text) => localStorage.setItem(key, text);

/** @param {string} key */
export const unstore = (key) => localStorage.removeItem(key);

export const stored_keys = () => Object.keys(localStorage);

export const is_touchscreen = () => matchMedia("(pointer: coarse)").matches;

/** Opens or closes a phone's keyboard, which types into bevy_egui's hidden field.
 * @param {boolean} isTyping */
export function show_keyboard(isTyping) {
  const field = document.getElementById("egui_text_agent");
  if (!field) return;
  field.hidden = !isTyping;
  (isTyping ? field : element("game")).focus();
}

/** Covers the game with a message. The first one stays, since the rest follow from it.
 * @param {string} words */
export function showError(words) {
  if (element("loading").hidden) return;
  element("loading").hidden = true;
  element("cover").hidden = false;
  element("message").textContent = words;
}

/** @param {string} cause */
export const show_failure = (cause) => showError(`The game has stopped: ${cause}. Reload the page to go on.`);

/** The game first calls it when it has drawn something.
 * @param {string} scene a built-in scene's name, or nothing
 * @param {string} words
 * @param {string} hash where the player's last shot left the balls */
export function show_status(scene, words, hash) {
  element("cover").hidden = !element("loading").hidden;
  element("status").textContent = words;
  Object.assign(element("status").dataset, { scene, hash });
}

/** The folder that the page is in. */
export const site = () => new URL(".", location.href).href;

export const address = () => location.search + location.hash;

/** What the game noted with this entry of the history. It outlasts a reload. */
export const address_note = () => (typeof history.state === "string" ? history.state : "");

/** @type {ReturnType<typeof setTimeout> | undefined} */
let retry;

/** @param {string} fragment
 * @param {string} note
 * @param {boolean} isNew whether Back should return to the address that is there now */
export function set_address(fragment, note, isNew) {
  clearTimeout(retry);
  try {
    history[isNew ? "pushState" : "replaceState"](note, "", `${location.pathname}#${fragment}`);
  } catch {
    // Safari refuses more than a hundred changes in ten seconds.
    retry = setTimeout(set_address, 1000, fragment, note, isNew);
  }
}

/** @param {string} link whole, or from its `#`
 * @param {string} what such as "link to your last shot" */
export async function share(link, what) {
  const whole = new URL(link, location.href).href;
  try {
    await navigator.clipboard.writeText(whole);
    events.dispatchEvent(new CustomEvent("news", { detail: `The ${what} is copied.` }));
  } catch {
    // Only a page that is served by HTTPS has a clipboard.
    prompt(`Copy this ${what}:`, whole);
  }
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
