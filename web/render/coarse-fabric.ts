// A fabric with only some of its rows and strands, for one that has more points than are worth drawing.
import type { Fabric, WorldView } from "../sim/index.ts";

/** What a mesh is built from. */
export interface FabricPoints extends Fabric, Record<"x" | "y" | "previousX" | "previousY", Float32Array> {
  readonly count: number;
}

/** A fabric of this many points already has about one for every other pixel along each side. */
const MAX_DRAWN_POINTS = 65_536;

/** Keeps about one point in `stride`, or fewer. A link is kept if all of the links that it stands for are intact. */
export function coarsenFabric({ count, arrays }: WorldView, fabric: Fabric, stride: number): FabricPoints {
  const { x, y, previousX, previousY } = arrays;
  const gap = Math.ceil(Math.sqrt(Math.max(stride, count / MAX_DRAWN_POINTS)));
  if (gap === 1) return { ...fabric, count, x, y, previousX, previousY };
  const rows = Math.ceil((fabric.rows - 1) / gap) + 1;
  const strands = Math.ceil(Math.floor(count / fabric.rows) / gap);
  const kept = new Int32Array(rows * strands);
  const down = new Float32Array(kept.length);
  const across = new Float32Array(kept.length);
  for (let point = 0; point < kept.length; point++) {
    const strand = Math.floor(point / rows);
    const row = Math.min((point % rows) * gap, fabric.rows - 1);
    const body = strand * gap * fabric.rows + row;
    let isLinkedDown = row < fabric.rows - 1;
    let isLinkedAcross = strand < strands - 1;
    for (let link = 0; link < gap; link++) {
      isLinkedDown &&= row + link >= fabric.rows - 1 || fabric.down[body + link] > 0;
      isLinkedAcross &&= fabric.across[body + link * fabric.rows] > 0;
    }
    kept[point] = body;
    down[point] = +isLinkedDown;
    across[point] = +isLinkedAcross;
  }
  function pick(values: Float32Array): Float32Array {
    const picked = new Float32Array(kept.length);
    for (let point = 0; point < kept.length; point++) picked[point] = values[kept[point]];
    return picked;
  }
  return {
    count: kept.length,
    rows,
    down,
    across,
    x: pick(x),
    y: pick(y),
    z: pick(fabric.z),
    previousX: pick(previousX),
    previousY: pick(previousY),
  };
}
