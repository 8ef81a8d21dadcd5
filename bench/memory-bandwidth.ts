// Compares a step with a loop that loads and stores the same bytes but does almost no arithmetic. That loop runs
// at the speed of memory, so no kernel can beat it.
import compileWat from "watr/compile";
import { type Floats, simulate } from "../web/sim/index.ts";
import { formatInteger, formatNumber } from "../web/util/text/index.ts";
import type { Figure } from "./figures.ts";
import { DEFAULT_ROUNDS, DT, interleave, measureMedianMs } from "./timing.ts";

/** The arrays that a step of each scene accesses. */
const ACCESSED_ARRAYS = {
  swarm: { readWrite: ["x", "y"], readOnly: ["shapeX", "shapeY", "shapeZ"] },
  fountain: { readWrite: ["x", "y", "vx", "vy"], readOnly: [] },
};
const WASM_PAGE_BYTES = 65_536;
/** Each iteration of the loop covers one cache line of each array, as four 16-byte vectors. */
const CACHE_LINE_BYTES = 64;
const VECTOR_OFFSETS = [0, 16, 32, 48];
/** Four seconds of game time, after which the fountain has spawned all its bodies. */
const WARM_UP_STEPS = 240;
const CALLS_PER_ROUND = 31;

/**
 * Returns the memory-only loop in WebAssembly text format. The read-only values are ANDed with zero and then ORed
 * into the stored values, which therefore do not change. The zero is an argument, so that the compiler cannot
 * optimise the loads away.
 */
function generateMemoryLoop(
  readWriteAddresses: number[],
  readOnlyAddresses: number[],
  bytes: number,
): string {
  const load = (address: number): string => `(v128.load offset=${address} (local.get $position))`;
  function generateVectorAccess(offset: number): string {
    const readOnlyBits = readOnlyAddresses.reduce(
      (bits, address) => `(v128.or ${bits} ${load(address + offset)})`,
      "(local.get $zeros)",
    );
    const stores = readWriteAddresses.map(
      (address) => `
        (v128.store offset=${address + offset} (local.get $position)
          (v128.or (local.get $masked) ${load(address + offset)}))`,
    );
    return `(local.set $masked (v128.and (local.get $zeros) ${readOnlyBits})) ${stores.join("")}`;
  }
  return `
    (module
      (import "env" "memory" (memory 1))
      (func (export "run") (param $zero i32) (local $position i32) (local $masked v128) (local $zeros v128)
        (local.set $zeros (i32x4.splat (local.get $zero)))
        (loop $next
          ${VECTOR_OFFSETS.map(generateVectorAccess).join("\n")}
          (br_if $next
            (i32.lt_u
              (local.tee $position (i32.add (local.get $position) (i32.const ${CACHE_LINE_BYTES})))
              (i32.const ${bytes}))))))`;
}

async function compareScene(scene: keyof typeof ACCESSED_ARRAYS, bodies: number): Promise<Figure> {
  const world = await simulate({ scene, bodies });
  const arrays = world.arrays as unknown as Record<string, Floats>;
  const getAddresses = (names: string[]): number[] => names.map((name) => arrays[name].address);
  const { readWrite, readOnly } = ACCESSED_ARRAYS[scene];
  const bytesPerArray = Float32Array.BYTES_PER_ELEMENT * bodies;
  const loopText = generateMemoryLoop(getAddresses(readWrite), getAddresses(readOnly), bytesPerArray);
  // The loop runs on a copy of the world's whole memory, so its arrays map to the cache in the same way.
  const memory = new WebAssembly.Memory({ initial: arrays.x.buffer.byteLength / WASM_PAGE_BYTES });
  new Uint8Array(memory.buffer).set(new Uint8Array(arrays.x.buffer));
  const module = new WebAssembly.Module(compileWat(loopText) as BufferSource);
  const runLoop = new WebAssembly.Instance(module, { env: { memory } }).exports.run as (zero: number) => void;

  world.step(DT, WARM_UP_STEPS);
  const [loop, step] = await interleave(DEFAULT_ROUNDS, [
    () => measureMedianMs(CALLS_PER_ROUND, () => runLoop(0)),
    () => measureMedianMs(CALLS_PER_ROUND, () => world.step(DT)),
  ]);
  const loopTime = `${formatNumber((1e6 * loop.value) / bodies)} ns per body`;
  return {
    label: `${scene} (${formatInteger(bodies)} bodies): step time relative to a memory-only loop (${loopTime})`,
    value: step.ratio,
    unit: "×",
    max: 1.15,
  };
}

export async function compareWithMemoryBandwidth(bodies: number): Promise<Figure[]> {
  return [await compareScene("swarm", bodies), await compareScene("fountain", bodies)];
}
