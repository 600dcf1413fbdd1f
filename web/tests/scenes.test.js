// The physics of the build that the site ships, against the desktop's.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as site from "./harness.js";

const SECONDS = 20;
const SHORTER = { "million-sparks": 3 };

test("each built-in scene ends on the desktop's hash", async (test) => {
  const page = await site.play(test, { device: { viewport: { width: 320, height: 240 } } });
  const names = site.builtInScenes();
  assert.ok(names.length > 20);
  for (const name of names) {
    const seconds = SHORTER[name] ?? SECONDS;
    await test.test(`${name}, after ${seconds} s`, async () => {
      const expected = JSON.parse(site.runDesktop("sim", name, "--seconds", `${seconds}`, "--json")).hash;
      const inBrowser = async ([name, seconds]) => (await import("./game.js")).hash_after(name, seconds);
      assert.equal(await page.evaluate(inBrowser, [name, seconds]), expected);
    });
  }
});
