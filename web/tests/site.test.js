import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import * as site from "./harness.js";

const SAMPLE_LINK = readFileSync(new URL("../../tests/data/v1/shot-link.txt", import.meta.url), "utf8");
const SAMPLE_SHOT = SAMPLE_LINK.trim().replace(/.*#/, "#");

const { hashOnDesktop, isFelt } = site;
const isRed = (r, g, b) => r > 180 && g < 70 && b < 70;

test("the whole site is under 12 MB", (test) => {
  const bytes = readdirSync(site.SITE).reduce((sum, name) => sum + statSync(new URL(name, site.SITE)).size, 0);
  test.diagnostic(`${bytes} bytes`);
  assert.ok(bytes < 12e6);
});

test("a bar shows until the game has come, and is then full", async (test) => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const prepare = (page) => page.route("**/*.gz", (route) => held.then(() => route.continue()));
  const page = await site.visit(test, { prepare });
  const share = () => page.$eval("#loading", (bar) => bar.position);
  assert.deepEqual([await page.isVisible("#loading"), await share()], [true, 0]);
  release();
  await site.started(page);
  assert.equal(await share(), 1);
});

test("without WebGL the page says so", async (test) => {
  const page = await site.visit(test, { flags: ["--disable-3d-apis"] });
  await site.until("a message", async () => /needs WebGL 2/.test(await page.textContent("#message")));
  assert.deepEqual([await page.isVisible("#message"), await page.isVisible("#loading")], [true, false]);
});

test("a drag breaks, and its link ends on the same hash on the desktop and in another browser", async (test) => {
  const page = await site.play(test, { device: site.WITH_CLIPBOARD });
  const rack = () => site.find(page, isFelt, { x: 860, y: 360, width: 40, height: 80 });
  const before = await rack();
  await site.dragMouse(page, [280, 401], [200, 401]);
  const hash = await site.shotsHash(page);
  assert.ok((await rack()).count > before.count + 300, "the rack has scattered");

  const link = await site.linkToLastShot(page);
  test.diagnostic(`${hash}, from a link of ${link.length} bytes`);
  assert.equal(hashOnDesktop(link), hash);
  await page.close();
  const friend = await site.play(test, { link });
  assert.equal(await site.shotsHash(friend), hash);
  await site.says(friend, /friend's shot/);
});

test("a shot with side spin that the desktop stored replays exactly", async (test) => {
  assert.equal(await site.shotsHash(await site.play(test, { link: SAMPLE_SHOT })), hashOnDesktop(SAMPLE_SHOT));
});

test("a bad link gets a message, and leaves a game to play", async (test) => {
  const page = await site.play(test, { link: SAMPLE_SHOT.slice(0, -9) });
  await site.says(page, /missing or changed/);
  const cases = [
    [`#shot=${"A".repeat(100_000)}`, /limit of 4096 bytes/],
    ["#v=4&scene=pi", /version 4/],
    ["#scene=galtn", /did you mean `galton`/],
  ];
  for (const [link, words] of cases) {
    await page.evaluate((link) => (location.hash = link), link);
    await site.says(page, words);
  }
  await site.press(page, "Space");
  await site.shotsHash(page);
});

test("a link opens each built-in scene, and each looks different", async (test) => {
  const page = await site.play(test, { device: site.SMALL });
  const open = (name) => site.follow(page, `#scene=${name}`, name);
  // Software WebGL takes over 10 s for a frame of it, so it comes last and has no picture taken.
  const heaviest = "million-sparks";
  const names = site.builtInScenes().filter((name) => name !== heaviest);
  const amounts = new Set();
  for (const name of names) {
    await open(name);
    await site.frames(page, 6);
    amounts.add((await site.find(page, (r, g, b) => r + g + b > 150)).count);
  }
  assert.ok(names.length > 20 && amounts.size === names.length);
  await open(heaviest);
  await site.frames(page, 2);
});

for (const [name, device, from, to] of [
  ["upright", site.phone(390, 844), [180, 710], [180, 770]],
  ["on its side", site.phone(844, 390), [170, 208], [100, 208]],
]) {
  test(`a finger breaks on a phone that is ${name}`, async (test) => {
    const page = await site.play(test, { device });
    await site.dragFinger(page, from, to);
    await site.shotsHash(page);
  });
}

test("on a small phone the table is large, and a pile settles", async (test) => {
  const page = await site.play(test, { device: site.phone(375, 553) });
  const felt = (await site.find(page, isFelt, { x: 0, y: 48, width: 310, height: 505 })).count / (375 * 553);
  test.diagnostic(`felt covers ${felt.toFixed(2)} of the screen`);
  assert.ok(felt > 0.4);

  await site.follow(page, "#scene=pile", "pile");
  const balls = () => site.find(page, (r, g, b) => Math.max(r, g, b) > 120, { x: 5, y: 50, width: 365, height: 380 });
  const settled = await site.until("the pile to stand still", async () => {
    const before = await balls();
    await site.frames(page, 20);
    const after = await balls();
    return before.count === after.count && before.x === after.x && after;
  });
  assert.ok(settled.count > 20_000 && settled.y > 280, JSON.stringify(settled));
});

test("a tap works a button on a dense screen", async (test) => {
  const device = { ...site.phone(390, 844), deviceScaleFactor: 2 };
  const page = await site.play(test, { link: "#scene=gravity", device, flags: ["--force-device-scale-factor=2"] });
  await page.touchscreen.tap(118, 24);
  await site.opens(page, "upside-down");
});

test("a dropped scene opens, also as UTF-16", async (test) => {
  const page = await site.play(test, { device: site.SMALL });
  const bytes = [...Buffer.from('\ufeff(description: "Café", balls: [(position: (0, 0), radius: 1)])', "utf16le")];
  await page.evaluate((bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], "mine.ron"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, bytes);
  await site.says(page, /Café/);
});

// Each has the phone's left edge down.
for (const [type, reading] of [
  ["devicemotion", { accelerationIncludingGravity: { x: 3, y: 0, z: 9.3 } }],
  ["deviceorientation", { alpha: 0, beta: 0, gamma: -18 }],
]) {
  test(`a ${type} event tilts the board`, async (test) => {
    const page = await site.play(test, { link: "#scene=tilt", device: site.phone(390, 844) });
    const redBall = async () => (await site.find(page, isRed, { x: 0, y: 150, width: 390, height: 200 })).x;
    const start = await redBall();
    await site.frames(page, 20);
    assert.equal(await redBall(), start);
    await page.evaluate(
      ([type, reading]) => dispatchEvent(new (type === "devicemotion" ? DeviceMotionEvent : DeviceOrientationEvent)(type, reading)),
      [type, reading],
    );
    await site.until("the red ball to roll left", async () => (await redBall()) < start - 100);
  });
}
