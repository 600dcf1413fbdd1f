// Friends at one table through a real `angry-balls serve`, in pages and in the desktop program, and by links.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import * as site from "./harness.js";

/** Heights in Play a friend, on a small screen. 9-ball has one more row. */
const ROWS = { "8-ball": { name: 272, start: 298 }, "9-ball": { name: 300, start: 326 } };

/** What a page logs when its server is missing, or is killed as it asks for its icon again. */
const NO_CONNECTION = /WebSocket|net::ERR_(CONNECTION_|EMPTY_RESPONSE)/;

/** A test's later hooks do not run once one has failed. */
const children = [];
after(() => children.forEach((child) => child.kill("SIGKILL")));

/** Starts a process that ends with the test. */
function start(test, program, words, options) {
  const child = spawn(program, words, options);
  children.push(child);
  test.after(() => child.kill("SIGKILL"));
  return child;
}

function scratch(test) {
  const folder = mkdtempSync(join(tmpdir(), "angry-balls-"));
  test.after(() => rmSync(folder, { recursive: true, maxRetries: 5 }));
  return folder;
}

async function serve(test, data = scratch(test), listen = "127.0.0.1:0") {
  const words = ["serve", "--listen", listen, "--site", fileURLToPath(site.SITE), "--data", data];
  const child = start(test, process.env.PROGRAM, words, { env: {} });
  const address = String(await once(child.stdout, "data")).trim();
  return { child, address, again: () => serve(test, data, new URL(address).host) };
}

const status = (page) => page.textContent("#status");

/** A page as a player. `hashes` has the checksum after each shot, as that page's own balls stopped. */
async function pagePlayer(test, options) {
  const hashes = [];
  const prepare = async (page) => {
    await page.exposeFunction("noteHash", (hash) => note(hashes, hash));
    await page.addInitScript(() => {
      const observer = new MutationObserver(([{ target }]) => globalThis.noteHash(target.dataset.hash));
      observer.observe(document, { subtree: true, attributeFilter: ["data-hash"] });
    });
  };
  const page = await site.play(test, { device: site.SMALL, expected: NO_CONNECTION, ...options, prepare });
  async function shoot(wantsHint) {
    await site.says(page, /Your (turn|break)/);
    if (wantsHint) {
      await site.press(page, "f");
      await site.says(page, /Hint: /);
    }
    await site.press(page, "Space");
  }
  return { page, hashes, shoot };
}

function note(hashes, text) {
  const [, shots, hash] = /(\d+) ([0-9a-f]{16})/.exec(text) ?? [];
  if (hash) hashes[shots - 1] ??= hash;
}

async function desktopPlayer(test, link) {
  const display = start(test, "Xvfb", ["-displayfd", "1", "-screen", "0", "1280x800x24", "-nolisten", "tcp"]);
  const home = scratch(test);
  const DISPLAY = `:${String(await once(display.stdout, "data")).trim()}`;
  const env = { ...process.env, DISPLAY, XDG_RUNTIME_DIR: home, XDG_DATA_HOME: home, RUST_LOG: "angry_balls=info" };
  const hashes = [];
  start(test, process.env.PROGRAM, ["play", link], { env }).stderr.on("data", (log) => note(hashes, log));
  const xdotool = (...words) => execFileSync("xdotool", words, { env });
  xdotool("search", "--sync", "--onlyvisible", "--name", "Angry Balls", "windowsize", "800", "600", "windowfocus");
  async function shoot(wantsHint) {
    await sleep(1000);
    if (wantsHint) {
      xdotool("key", "f");
      await sleep(4000);
    }
    xdotool("key", "space");
  }
  return { hashes, shoot };
}

async function host(test, game, options) {
  const player = await pagePlayer(test, { ...options, link: `#scene=${game}` });
  await site.press(player.page, "7");
  await site.click(player.page, 400, ROWS[game].name);
  for (const letter of "<i>Ann") await site.press(player.page, letter);
  await site.click(player.page, 235, ROWS[game].start);
  return player;
}

/** Each has shot twice before either takes a hint, so that both play. `during` is called after each stroke. */
async function playWholeGame(first, second, during) {
  const counts = [0, 0];
  // A hard break sometimes pots the 9, and that game would show nothing.
  await site.says(first.page, /Your break/);
  for (let step = 0; step < 20; step++) await first.page.keyboard.press("ArrowDown");
  for (let shots = 0; !/won!/.test(await status(first.page)); shots++) {
    assert.ok(shots < 60);
    const turn = /Your (turn|break)/.test(await status(first.page)) ? 0 : 1;
    await [first, second][turn].shoot(Math.min(...counts) >= 2);
    counts[turn]++;
    await during?.(shots);
    await site.until(`shot ${shots + 1} to end on both screens`, () => first.hashes[shots] && second.hashes[shots]);
    await site.frames(first.page, 3);
    assert.deepEqual(second.hashes, first.hashes);
  }
  assert.equal(new Set(first.hashes).size, counts[0] + counts[1]);
  return counts;
}

test("two pages play a whole game, through a reload, a frozen page and a dead server, and agree on every hash", async (test) => {
  const server = await serve(test);
  const ann = await host(test, "9-ball", { address: server.address });
  await site.says(ann.page, /Waiting for your friend/);
  const link = ann.page.url();
  assert.match(link, /#v=1&room=[0-9a-f]{20}$/);
  const bob = await pagePlayer(test, { address: link, device: site.phone(390, 844) });
  await site.says(bob.page, /<i>Ann's break.*<i>Ann is here/);
  assert.equal(await bob.page.locator("#status *").count(), 0);

  const troubles = [
    async () => {
      await sleep(1000);
      await ann.page.reload();
      await site.started(ann.page);
    },
    async () => {
      // A stopped script stands for a phone that has gone to sleep.
      const session = await bob.page.context().newCDPSession(bob.page);
      await session.send("Debugger.enable");
      await session.send("Debugger.pause");
      await site.says(ann.page, /Your friend is away/);
      await session.send("Debugger.disable");
      await site.says(ann.page, /Your friend is here/);
    },
    async () => {
      server.child.kill("SIGKILL");
      await site.says(bob.page, /Reconnecting/);
      await server.again();
    },
  ];
  test.diagnostic(`shots: ${await playWholeGame(ann, bob, (shots) => troubles[shots]?.())}`);

  await site.press(bob.page, "Enter");
  await site.says(ann.page, /wants another game/);
  await site.press(ann.page, "Enter");
  await site.says(bob.page, /break: hit the 1/);
  await ann.page.goBack();
  await site.says(ann.page, /Your break: hit the 1 first\. Ball in hand behind the line\.$/);
  await site.says(bob.page, /Ann is away/);
  await ann.page.goForward();
  await site.says(bob.page, /Ann is here/);
});

test("a page and the desktop program play a whole game, and agree on every hash", async (test) => {
  const ann = await host(test, "9-ball", { address: (await serve(test)).address });
  await site.says(ann.page, /Waiting for your friend/);
  const desktop = await desktopPlayer(test, ann.page.url());
  await site.says(ann.page, /Your friend is here/);
  test.diagnostic(`shots: ${await playWholeGame(ann, desktop)}`);
});

test("on a site with no server, the game says how to play by links, and a turn goes there and back", async (test) => {
  const ann = await host(test, "8-ball", { device: { ...site.WITH_CLIPBOARD, ...site.SMALL } });
  await site.says(ann.page, /No server answers at .*games\/pool\/\. With no server, you can play by passing links/);
  await site.press(ann.page, "Enter");
  const bob = await pagePlayer(test, {});
  for (const [sender, receiver] of [[ann, bob], [bob, ann]]) {
    while (!/the link\./.test(await status(sender.page))) {
      const shots = sender.hashes.length;
      await sender.shoot(false);
      await site.until("the shot to end", () => sender.hashes[shots]);
      await site.frames(sender.page, 3);
    }
    await sender.page.reload();
    await site.says(sender.page, /Send .* the link\./);
    await receiver.page.goto(sender.page.url());
    await site.until("the turn to be shown", () => receiver.hashes.length === sender.hashes.length);
    await site.says(receiver.page, /Your turn/);
    assert.deepEqual(receiver.hashes, sender.hashes);
  }
});

test("on a touchscreen whose browser has a desktop's name, one field after another can be typed in", async (test) => {
  const page = await site.play(test, { device: site.phone(390, 844) });
  await site.press(page, "7");
  for (const [y, text] of [[488, "not a link"], [341, "Zoë"]]) {
    await page.touchscreen.tap(200, y);
    await site.frames(page, 4);
    await page.keyboard.insertText(text);
    await site.frames(page, 4);
  }
  assert.match(await page.evaluate(() => localStorage.getItem("angry-balls-friends")), /name: "Zoë"/);
});
