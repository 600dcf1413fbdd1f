// Nobody loses work, and the address says what is on the screen.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as site from "./harness.js";

const address = (page) => new URL(page.url()).hash;
const names = (page, scene) => site.until(`the address of ${scene}`, () => address(page) === `#v=1&scene=${scene}`);
const stored = (page, prefix) =>
  page.evaluate((prefix) => Object.entries(localStorage).filter(([key]) => key.startsWith(prefix)).sort(), prefix);

async function reload(page) {
  await page.reload();
  await site.started(page);
}

test("a reload keeps the game, and the next shot goes on from it", async (test) => {
  const page = await site.play(test, { link: "#scene=practice", device: site.SMALL });
  const games = async () => (await stored(page, "angry-balls-recent/")).map(([, text]) => text);
  await site.press(page, "Space");
  await site.shotsHash(page);
  const kept = await games();
  assert.match(kept.join(), /shots: 1,/);

  await reload(page);
  assert.deepEqual(await games(), kept);
  await site.press(page, "Space");
  await site.shotsHash(page);
  assert.deepEqual((await games()).map((text) => text.match(/shots: \d+/)[0]), ["shots: 2"]);
});

test("Back, Forward and a reload show what the address names", async (test) => {
  const page = await site.play(test, { device: site.SMALL });
  await names(page, "8-ball");
  await site.press(page, "4");
  await names(page, "gravity");
  await page.goBack();
  await site.says(page, /Your break/);
  await page.goForward();
  await site.opens(page, "gravity");

  await site.follow(page, "#galton", "galton");
  await names(page, "galton");
  await site.press(page, "g");
  await names(page, "gallery");
  await site.says(page, /The gallery/);
  await site.follow(page, "#scene=practice", "");
  await reload(page);
  await site.says(page, /Practice/);
});

test("a save replaces neither another game nor a damaged one", async (test) => {
  const page = await site.play(test);
  const saves = () => stored(page, "angry-balls/");
  const save = async (count, buttonY) => {
    await site.press(page, "o");
    await site.click(page, 817, buttonY);
    await site.until(`${count} saves`, async () => (await saves()).length === count);
    return saves();
  };
  await page.evaluate(() => localStorage.setItem("angry-balls/My game", "(version"));
  const before = await save(2, 338);

  await site.follow(page, "#scene=9-ball", "");
  await reload(page);
  // The 9-ball menu has one more row.
  const after = await save(3, 365);
  assert.deepEqual(after.filter(([key]) => !key.endsWith("3")), before);
  assert.ok(before.some(([, text]) => text === "(version"));
});

test("a finger wins a level of Slingshot, and a reload keeps its stars", async (test) => {
  const page = await site.play(test, { link: "#scene=slingshot", device: site.phone(740, 360) });
  await names(page, "slingshot-1");
  await site.says(page, /pull back/);
  await site.dragFinger(page, [300, 150], [260, 165], [215, 178]);
  await site.says(page, /Won, with 3 stars/);
  assert.match((await stored(page, "angry-balls-slingshot")).join(), /"slingshot-1": \(score: \d+, stars: 3\)/);

  await page.goto(`${site.ADDRESS}#scene=gravity`);
  await reload(page);
  await site.press(page, "5");
  await names(page, "slingshot-2");
});
