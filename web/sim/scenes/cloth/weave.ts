// The cloth's shape. Its points form strands that hang from a rod. Linked side by side, strands make the sheet,
// and each of the others is a rope. Lengths are in metres.

import { cosTurns, sinTurns } from "../../maths/index.ts";
import type { Work } from "../../runtime/index.ts";
import type { Bodies } from "../../world/index.ts";
import type { ClothArrays } from "./arrays.ts";

export const SHAPES = ["sheet and ropes", "sheet", "ropes"] as const;

export const ROD = { left: -4, right: 4, height: 6.6 };
/** The rest length of a strand. Its moving points have a total mass of 1 kg. */
export const STRAND_LENGTH = 5;
/** The greatest width of the sheet when it is laid flat. */
const SHEET_WIDTH = 7.4;
/** The cloth has about this many times as many strands as rows, which makes the mesh's cells nearly square. */
const STRANDS_PER_ROW = 1.5;
/** The limit on a mesh cell's width over its height. With few strands, it makes the sheet narrower. */
const MAX_CELL_ASPECT_RATIO = 1.5;
const MAX_ROPE_SPACING = 0.36;
const MAX_ROPES_BESIDE_SHEET = 4;
const PLEAT_COUNT = 7;
/** The greatest angle between the pleated sheet and the rod, in turns. */
const PLEAT_ANGLE = 0.14;

export interface Weave {
  /** The number of points in a strand. Only the last strand may have fewer. */
  readonly rows: number;
  readonly strandCount: number;
  /** This many strands form the sheet, and the rest are ropes. */
  readonly sheetStrandCount: number;
  readonly verticalRestLength: number;
  readonly horizontalRestLength: number;
}

/** Returns the number of points in a strand. It is a multiple of 4, so that a SIMD vector never spans two strands. */
export function countRows(count: number): number {
  return 4 * Math.ceil(Math.sqrt(count / STRANDS_PER_ROW) / 4);
}

function countRopes(shape: string, strandCount: number): number {
  if (shape === "ropes") return strandCount;
  if (shape === "sheet") return 0;
  return Math.min(MAX_ROPES_BESIDE_SHEET, Math.floor(strandCount / 4));
}

export function createWeave(count: number, shape: string): Weave {
  const rows = countRows(count);
  const strandCount = Math.ceil(count / rows);
  const sheetStrandCount = strandCount - countRopes(shape, strandCount);
  const verticalRestLength = STRAND_LENGTH / (rows - 1);
  const horizontalRestLength = Math.min(
    SHEET_WIDTH / (sheetStrandCount - 1 || 1),
    MAX_CELL_ASPECT_RATIO * verticalRestLength,
  );
  return { rows, strandCount, sheetStrandCount, verticalRestLength, horizontalRestLength };
}

/** Returns where each strand is pinned to the rod. The pins are centred on x = 0. */
function placePins({
  strandCount,
  sheetStrandCount,
  horizontalRestLength,
}: Weave): { x: number; z: number }[] {
  const ropeSpacing = Math.min(MAX_ROPE_SPACING, SHEET_WIDTH / (strandCount - sheetStrandCount));
  const pins = [];
  let x = 0;
  let z = 0;
  for (let strand = 0; strand < strandCount; strand++) {
    pins.push({ x, z });
    if (strand + 1 < sheetStrandCount) {
      const angle = PLEAT_ANGLE * cosTurns((PLEAT_COUNT * horizontalRestLength * strand) / SHEET_WIDTH);
      x += horizontalRestLength * cosTurns(angle);
      z += horizontalRestLength * sinTurns(angle);
    } else {
      x += ropeSpacing;
      z = 0;
    }
  }
  const centreX = pins[strandCount - 1].x / 2;
  return pins.map((pin) => ({ x: pin.x - centreX, z: pin.z }));
}

/** Sets the initial state, in which every strand hangs straight down at its rest length. */
export function* hangStrands(weave: Weave, arrays: ClothArrays, bodies: Bodies): Work {
  const { rows, sheetStrandCount, verticalRestLength } = weave;
  const pins = placePins(weave);
  yield* bodies.forEachBody((i) => {
    const strand = Math.floor(i / rows);
    const row = i % rows;
    bodies.place(i, pins[strand].x, ROD.height - row * verticalRestLength, 0, 0);
    arrays.z[i] = pins[strand].z;
    arrays.vz[i] = 0;
    arrays.grabbed[i] = 0;
    arrays.inverseMass[i] = Number(row > 0);
    arrays.linkedDown[i] = Number(row + 1 < rows && i + 1 < bodies.count);
    arrays.linkedRight[i] = Number(strand + 1 < sheetStrandCount && i + rows < bodies.count);
  });
}

/** Returns the mean stretch of a strand, which in still air is how far the hem has dropped. It is NaN if any strand is torn. */
export function measureSag(count: number, { x, y, z, linkedDown }: ClothArrays): number {
  const rows = countRows(count);
  const restLength = STRAND_LENGTH / (rows - 1);
  let totalStretch = 0;
  for (let i = 0; i < count; i++) {
    const endsStrand = (i + 1) % rows === 0 || i + 1 === count;
    if (endsStrand) continue;
    if (!linkedDown[i]) return NaN;
    const dx = x[i + 1] - x[i];
    const dy = y[i + 1] - y[i];
    const dz = z[i + 1] - z[i];
    totalStretch += Math.sqrt(dx * dx + dy * dy + dz * dz) - restLength;
  }
  return (totalStretch * rows) / Math.max(count, rows);
}
