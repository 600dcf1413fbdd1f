// Serves the built site on loopback, and opens it in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { PNG } from "pngjs";

export const SITE = new URL("../site/", import.meta.url);
export const DESKTOP = { viewport: { width: 1280, height: 800 } };
export const WITH_CLIPBOARD = { ...DESKTOP, permissions: ["clipboard-read", "clipboard-write"] };
export const SMALL = { viewport: { width: 800, height: 600 } };
export const phone = (width, height) => ({ viewport: { width, height }, isMobile: true, hasTouch: true });

/** In milliseconds. Software rendering is slow. */
const PATIENCE = 120_000;
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

const server = createServer(async (request, response) => {
  const name = request.url.split("?")[0].split("/").pop() || "index.html";
  const file = await readFile(new URL(name, SITE)).catch(() => null);
  response.writeHead(file ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" });
  response.end(file);
});
await new Promise((ready) => server.listen(0, "127.0.0.1", ready));
after(() => server.close());

/** Not at the root, since a site seldom is. */
export const ADDRESS = `http://127.0.0.1:${server.address().port}/games/pool/`;

export const runDesktop = (...words) => execFileSync(process.env.PROGRAM, words, { encoding: "utf8" });
export const hashOnDesktop = (link) => JSON.parse(runDesktop("replay", link, "--json")).hash;
export const builtInScenes = () => runDesktop("list").match(/^\S+/gm);

/** Opens the site in a browser of its own. The test fails if the page logs an error that is not `expected`. */
export async function visit(test, { address = ADDRESS, link = "", expected, device = DESKTOP, flags = [], prepare } = {}) {
  const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", ...flags];
  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args });
  const page = await (await browser.newContext(device)).newPage();
  page.setDefaultTimeout(PATIENCE);
  const errors = [];
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("pageerror", (error) => errors.push(error.message));
  test.after(async () => {
    await browser.close();
    assert.deepEqual(errors.filter((error) => !expected?.test(error)), []);
  });
  await prepare?.(page);
  await page.goto(address + link);
  return page;
}

/** As `visit`, and waits for the game. */
export async function play(test, options) {
  const page = await visit(test, options);
  await started(page);
  return page;
}

export async function started(page) {
  await until("the loading to end", async () => (await page.isHidden("#cover")) || page.isHidden("#loading"));
  assert.ok(await page.isHidden("#cover"), await page.textContent("#message"));
  await frames(page, 8);
}

export async function until(what, check) {
  for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await sleep(100)) {
    const result = await check();
    if (result) return result;
  }
  assert.fail(`waited in vain for ${what}`);
}

export const frames = (page, count) =>
  page.evaluate(async (count) => {
    while (count--) await new Promise(requestAnimationFrame);
  }, count);

export const says = (page, words) => until(words, async () => words.test(await page.textContent("#status")));
export const opens = (page, scene) =>
  until(scene, async () => (await page.getAttribute("#status", "data-scene")) === scene);
export const shotsHash = (page) => until("the shot to end", () => page.getAttribute("#status", "data-hash"));

/** Types a link into the address bar, and waits for its scene. */
export async function follow(page, link, scene) {
  await page.evaluate((link) => (location.hash = link), link);
  await opens(page, scene);
}

export async function click(page, x, y) {
  await page.mouse.move(x, y);
  await frames(page, 2);
  await page.mouse.click(x, y);
  await frames(page, 3);
}

export async function press(page, key) {
  await page.keyboard.press(key);
  await frames(page, 3);
}

export async function linkToLastShot(page) {
  await press(page, "l");
  await says(page, /copied/);
  return new URL(await page.evaluate(() => navigator.clipboard.readText())).hash;
}

export async function dragMouse(page, from, to) {
  const { mouse } = page;
  for (const step of [() => mouse.move(...from), () => mouse.down(), () => mouse.move(...to), () => mouse.up()]) {
    await step();
    await frames(page, 3);
  }
}

/** Each step has a place for each finger. */
export async function dragFingers(page, ...steps) {
  const session = await page.context().newCDPSession(page);
  const points = (places) => places.map(([x, y], id) => ({ x, y, id }));
  const events = steps.map((places, index) => [index ? "touchMove" : "touchStart", points(places)]);
  for (const [type, touchPoints] of [...events, ["touchEnd", []]]) {
    await session.send("Input.dispatchTouchEvent", { type, touchPoints });
    await frames(page, 3);
  }
}

export const dragFinger = (page, ...places) => dragFingers(page, ...places.map((place) => [place]));

export const isFelt = (r, g, b) => g > 80 && r < 50 && g > b;

/** How many pixels pass a test of their red, green and blue, and where their middle is. */
export async function find(page, passes, clip) {
  const { data, width } = PNG.sync.read(await page.screenshot({ clip }));
  let [count, x, y] = [0, 0, 0];
  for (let at = 0; at < data.length / 4; at++) {
    if (passes(...data.subarray(4 * at, 4 * at + 3))) [count, x, y] = [count + 1, x + (at % width), y + at / width];
  }
  return { count, x: x / count + (clip?.x ?? 0), y: y / count + (clip?.y ?? 0) };
}
