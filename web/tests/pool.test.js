// The views, the games and the coach.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as site from "./harness.js";

const felt = async (page, clip) => (await site.find(page, site.isFelt, clip)).count;

test("B goes behind the cue, and back above the table", async (test) => {
  const page = await site.play(test, { link: "#scene=practice" });
  // From behind the cue, the table's far end is too narrow to reach here.
  const corner = { x: 250, y: 200, width: 60, height: 30 };
  assert.ok((await felt(page, corner)) > 1500);
  await site.press(page, "b");
  await site.until("the table to narrow", async () => (await felt(page, corner)) === 0);
  assert.ok((await felt(page)) > 100_000);
  await site.press(page, "b");
  await site.until("the top view", async () => (await felt(page, corner)) > 1500);
});

test("a pinch zooms in on a phone, and does not shoot", async (test) => {
  const page = await site.play(test, { link: "#scene=practice", device: site.phone(390, 844) });
  const rail = { x: 0, y: 250, width: 20, height: 60 };
  assert.equal(await felt(page, rail), 0);
  const spread = (gap) => [[195 - gap, 400], [195 + gap, 400]];
  await site.dragFingers(page, ...[30, 50, 70, 90].map(spread));
  await site.until("the cloth to reach the screen's edge", async () => (await felt(page, rail)) > 1000);
  assert.ok(!(await page.getAttribute("#status", "data-hash")));
});

for (const game of ["snooker", "three-cushion"]) {
  test(`a raised stick in ${game} gives the desktop's hash`, async (test) => {
    const page = await site.play(test, { link: `#scene=${game}`, device: site.WITH_CLIPBOARD });
    for (const key of [...Array(6).fill("."), "d", "d", "Space"]) await site.press(page, key);
    const hash = await site.shotsHash(page);
    const link = await site.linkToLastShot(page);
    assert.match(link, /^#v=3&/);
    assert.equal(site.hashOnDesktop(link), hash);
  });
}

test("a hint comes, and the last drill's demonstration meets its goal", async (test) => {
  const page = await site.play(test, { link: "#scene=9-ball", device: site.SMALL });
  await site.press(page, "f");
  await site.says(page, /Hint: /);
  await site.follow(page, "#scene=drill-20", "");
  await site.says(page, /20\. /);
  await site.press(page, "f");
  await site.says(page, /That scores \d+/);
});
