// The lab, as a newcomer and a class use it.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import * as site from "./harness.js";

/** Places on a desktop's screen. The scene has 198 pixels to a metre. */
const AT = {
  ball: [1015, 88],
  rod: [927, 144],
  play: [937, 21],
  measure: [981, 49],
  lesson: [1036, 49],
  share: [1157, 49],
  gate: [986, 88],
  exportData: [952, 169],
  exportPicture: [1048, 169],
  title: [1100, 116],
  copyLink: [945, 88],
  download: [948, 227],
  openFile: [1035, 227],
  bob: [569, 382],
  pivot: [450, 224],
  gateEnds: [[450, 330], [450, 500]],
};

/** Of a rod of 1 m that starts 0.6 m out, from the arithmetic-geometric mean. */
const PERIOD = (() => {
  let [one, other] = [1, Math.sqrt(0.9)];
  for (let round = 0; round < 9; round++) [one, other] = [(one + other) / 2, Math.sqrt(one * other)];
  return (2 * Math.PI) / Math.sqrt(9.81) / one;
})();

const click = (page, place) => site.click(page, ...place);

async function download(page, place) {
  const [file] = await Promise.all([page.waitForEvent("download"), click(page, place)]);
  return { name: file.suggestedFilename(), path: await file.path(), bytes: await readFile(await file.path()) };
}

async function period(page) {
  await site.says(page, /period/);
  return Number((await page.textContent("#status")).match(/period (\S+) s/)[1]);
}

async function tap(page, x, y) {
  await page.touchscreen.tap(x, y);
  await site.frames(page, 6);
}

test("a newcomer builds a pendulum, times it and exports it, and its link gives a phone the same period", async (test) => {
  const page = await site.play(test, { link: "#scene=lab", device: site.WITH_CLIPBOARD });
  for (const place of [AT.ball, AT.bob, AT.rod]) await click(page, place);
  await site.dragMouse(page, AT.bob, AT.pivot);
  for (const place of [AT.measure, AT.gate]) await click(page, place);
  await site.dragMouse(page, ...AT.gateEnds);
  await click(page, AT.play);
  const measured = await period(page);
  assert.ok(Math.abs(measured / PERIOD - 1) < 0.001, `${measured} is not ${PERIOD}`);
  await click(page, AT.play);

  const table = await download(page, AT.exportData);
  assert.equal(table.name, "my-experiment.csv");
  assert.match(table.bytes.toString(), /^\ufeff"gate 1 time \(s\)".*\n0\.51\d+,"Ball 1",1\.98/);
  const picture = await download(page, AT.exportPicture);
  assert.deepEqual([picture.bytes.toString("latin1", 1, 4), picture.bytes.readUInt32BE(16)], ["PNG", 900]);

  for (const place of [AT.share, AT.copyLink]) await click(page, place);
  await site.says(page, /copied/);
  const link = await page.evaluate(() => navigator.clipboard.readText());
  assert.equal(link, page.url());
  assert.equal(JSON.parse(site.runDesktop("sim", link, "--seconds", "1", "--json")).joints.length, 1);
  await page.close();

  const phone = await site.play(test, { link: new URL(link).hash, device: site.phone(390, 844) });
  await tap(phone, 32, 430);
  assert.equal(await period(phone), measured);
});

test("work outlasts a reload and Back, text is pasted as text, and a file goes out and comes in", async (test) => {
  const page = await site.play(test, { link: "#scene=lab", device: site.WITH_CLIPBOARD });
  for (const place of [AT.ball, AT.bob, AT.lesson, AT.title]) await click(page, place);
  await page.evaluate(() => navigator.clipboard.writeText("<b>Café</b>"));
  // Held for some frames, as a hand holds it: bevy_egui looks at it once in each.
  await page.keyboard.down("Control");
  for (const key of ["a", "v"]) await site.press(page, key);
  await page.keyboard.up("Control");
  await site.frames(page, 3);
  await site.press(page, "Enter");
  await site.says(page, /^<b>Café<\/b>\./);
  await site.until("it to be kept", () => page.evaluate(() => Object.values(localStorage).join().includes("Café")));

  await page.reload();
  await site.started(page);
  await site.says(page, /Café/);
  await site.follow(page, "#scene=pendulum", "pendulum");
  await page.goBack();
  await site.says(page, /Café/);

  await click(page, AT.share);
  const file = await download(page, AT.download);
  assert.match(file.bytes.toString(), /name: "Ball 1"/);
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), click(page, AT.openFile)]);
  const buffer = Buffer.from(file.bytes.toString().replace("Café", "Tea"));
  await chooser.setFiles({ name: file.name, mimeType: "text/plain", buffer });
  await site.says(page, /Tea/);
});

test("a lesson's number is typed on a phone's keyboard", async (test) => {
  const device = { ...site.phone(390, 844), userAgent: "Mozilla/5.0 (Linux; Android 14) Chrome/130 Mobile" };
  const page = await site.play(test, { link: "#scene=pendulum", device });
  await tap(page, 205, 633);
  assert.equal(await page.evaluate(() => document.activeElement.tagName), "INPUT");
  await page.keyboard.insertText("0,5");
  await site.frames(page, 4);
  await site.press(page, "Enter");
  await tap(page, 32, 430);
  assert.ok(Math.abs((await period(page)) / (2.15287 * Math.SQRT1_2) - 1) < 1e-4);
});

test("a damaged link says so, and leaves the screen as it was", async (test) => {
  const page = await site.play(test, { link: "#scene=free-fall", device: site.SMALL });
  await page.evaluate((link) => (location.hash = link), site.runDesktop("link", "slope").slice(0, 200));
  await site.says(page, /Cannot open the link: it is damaged/);
  await site.opens(page, "free-fall");
});
