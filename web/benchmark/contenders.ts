// A contender is one implementation of a scene's step. The benchmark times the contenders against each other.
import { getScene } from "../sim/index.ts";
import { BASELINES, hasBaseline } from "./baselines/index.ts";
import type { BenchmarkCase } from "./case.ts";

export const CONTENDERS = [
  "js-objects",
  "js-arrays",
  "js",
  "js-tuned",
  "yours",
  "wasm",
  "simd",
  "simd-threads",
] as const;
export type Contender = (typeof CONTENDERS)[number];
/** The contenders that are JavaScript as a person would write it. */
export type BaselineName = "js-objects" | "js-arrays" | "js-tuned";

export const CONTENDER_DESCRIPTIONS: Readonly<Record<Contender, string>> = {
  "js-objects": "Everyday JavaScript, with one object per body.",
  "js-arrays": "The same formulas, with one typed array per field.",
  js: "The fallback for where WebAssembly cannot run. It gives the same bits, and is not written to be fast.",
  "js-tuned": "The fastest JavaScript that we could write, with invariants folded and cheaper maths.",
  yours: "Your own JavaScript, on Float32Arrays. js-tuned also tries Float64Arrays, and keeps the faster.",
  wasm: "WebAssembly that updates one body at a time.",
  simd: "WebAssembly that updates four bodies at a time with SIMD instructions, on one thread.",
  "simd-threads": "The same as simd, split across several threads. Small worlds stay on one thread.",
};

export interface ContenderConfig {
  contender: Contender;
  threads: number;
  /** The width of the floats in `js-tuned`'s arrays. The other contenders have no choice. */
  floatBits?: 32 | 64;
}

export function isJavaScript(contender: Contender): boolean {
  return contender.startsWith("js") || contender === "yours";
}

export function isBaseline(contender: Contender): contender is BaselineName {
  return contender.startsWith("js-");
}

function listBaselineContenders({ scene, source, integrator, bodies, frame }: BenchmarkCase): Contender[] {
  // A custom scene's baselines are generated for any integrator. The others implement only the default one.
  const isImplemented =
    source !== undefined ||
    (hasBaseline(scene, bodies) && integrator === getScene({ scene }).physics.integrators?.[0]);
  if (!isImplemented) return [];
  // A search for neighbours sorts the bodies into arrays, so it has no version with objects.
  const hasNeighbours = source !== undefined && getScene({ source }).physics.coupled;
  if (!frame) return hasNeighbours ? ["js-arrays", "js-tuned"] : ["js-objects", "js-arrays", "js-tuned"];
  return BASELINES[scene]?.tunedFrame ? ["js-tuned"] : [];
}

/** Lists the contenders that can run a case. `js-tuned` is listed twice, once for each float width. */
export function listContenderConfigs(benchmarkCase: BenchmarkCase, threads: number): ContenderConfig[] {
  const baselines = listBaselineContenders(benchmarkCase);
  return CONTENDERS.flatMap((contender): ContenderConfig[] => {
    if (isBaseline(contender) && !baselines.includes(contender)) return [];
    if (contender === "yours" && benchmarkCase.against === undefined) return [];
    if (contender === "js-tuned") {
      return [
        { contender, threads: 1, floatBits: 64 },
        { contender, threads: 1, floatBits: 32 },
      ];
    }
    return [{ contender, threads: contender === "simd-threads" ? threads : 1 }];
  });
}
