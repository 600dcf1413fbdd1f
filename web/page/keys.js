// Shares the keyboard between the game and the browser.
// The canvas swallows every key that reaches it, so the browser's own are stopped on the way there.

/** With Ctrl or ⌘, these edit text in the game. Copy, cut and paste reach it as the browser's events. */
const EDITING_KEYS = /^([ayz]|Arrow.*|Backspace|Delete|Home|End|Control|Meta|Shift|Alt)$/i;

/** @param {KeyboardEvent} event */
function isForBrowser(event) {
  const isCommand = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (isCommand) return !EDITING_KEYS.test(event.key);
  return /^(F\d+|Browser.*)$/.test(event.key) || (event.altKey && /^(ArrowLeft|ArrowRight|Home|d)$/.test(event.key));
}

/** @param {HTMLElement} canvas */
export function shareKeys(canvas) {
  addEventListener("keydown", (event) => isForBrowser(event) && event.stopPropagation(), { capture: true });
  addEventListener("wheel", (event) => event.ctrlKey && event.stopPropagation(), { capture: true });

  // A phone's keyboard types into a hidden field, which passes on letters but not Enter.
  addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
    canvas.focus();
    for (const type of ["keydown", "keyup"]) canvas.dispatchEvent(new KeyboardEvent(type, { key: "Enter", code: "Enter" }));
  });
}

/** bevy_egui gives its hidden field the focus on any touchscreen, but listens to it only if the browser has a
 * phone's name. A tablet or a laptop has a desktop's. Call it before the game starts. */
export function hearTouchKeyboard() {
  const name = navigator.userAgent;
  if (!navigator.maxTouchPoints || /Android|iPhone|iPad/.test(name)) return;
  Object.defineProperty(navigator, "userAgent", { value: `${name} ${/Macintosh/.test(name) ? "iPad" : "Android"}` });
}
