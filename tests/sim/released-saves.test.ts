// Saves written by version 0.1.0, each with the hash that version reaches some steps after restoring it.
// Each was taken mid-run with a tool held, and most have params that are not the defaults. Users keep such
// files, so never regenerate the fixture: a failure here means that their saves no longer load or replay.
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { createWorld } from "../../web/index.ts";
import { BACKENDS } from "../../web/sim/runtime/backend-names.ts";
import saves from "../fixtures/world-saves-1.json";

test("the fixture covers every scene that version 0.1.0 had", () => {
  const scenes = new Set(Object.values(saves).map(({ options }) => options.scene));
  expect([...scenes].join(" ")).toBe(
    "swarm fountain race springs orbits tunnel galaxy pile fluid cloth custom",
  );
});

test.each(Object.entries(saves))(
  "a released save of %s restores and reaches the released hash on every backend",
  async (_name, { options, steps, hash, gzippedSave }) => {
    const save = gunzipSync(Buffer.from(gzippedSave, "base64"));
    for (const backend of BACKENDS) {
      const world = await createWorld({ ...options, backend });
      world.restore(save);
      world.step(1 / 60, steps);
      expect(world.hash()).toBe(hash);
      world.dispose();
    }
  },
);
