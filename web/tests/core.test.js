// The solver's `hashes` example as wasm. `web/test-core` builds it, and runs it on the desktop first.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const program = new WebAssembly.Module(readFileSync(process.env.WASM));

for (const [index, line] of process.env.DESKTOP_HASHES.split("\n").entries()) {
  const [, expected, name] = line.match(/^(\S+) (.*)/);
  for (const isScalar of [false, true]) {
    test(`the ${name} stays finite and ends on the desktop's hash, ${isScalar ? "without" : "with"} vector lanes`, () => {
      const hash = new WebAssembly.Instance(program).exports.hash_of_run(index, isScalar);
      assert.equal(BigInt.asUintN(64, hash).toString(16).padStart(16, "0"), expected);
    });
  }
}
