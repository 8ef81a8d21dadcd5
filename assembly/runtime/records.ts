// Records of four floats, which is how bodies are best kept when they are read out of order. A record
// loads as one vector, and a transpose of four makes each field a Real. The compiler shares the loads
// and shuffles between the fields of the same records.
import { Ints, Reals } from "./arrays";
import { Real, WIDTH } from "./real";

export const RECORD_WORDS = 4;

/** Column `k` of the matrix with these rows. */
function transposed(k: i32, a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = k < 2 ? v128.shuffle<f32>(a, b, 0, 4, 1, 5) : v128.shuffle<f32>(a, b, 2, 6, 3, 7);
  const cd = k < 2 ? v128.shuffle<f32>(c, d, 0, 4, 1, 5) : v128.shuffle<f32>(c, d, 2, 6, 3, 7);
  return k % 2 === 0 ? v128.shuffle<f64>(ab, cd, 0, 2) : v128.shuffle<f64>(ab, cd, 1, 3);
}

/** One field of the first records. */
export function fieldOf(records: Reals, field: i32): Real {
  if (WIDTH === 1) return records[field];
  else return transposed(field, records[0], records[4], records[8], records[12]);
}

/** One field of the records at some byte offsets. */
export function gather(records: Reals, offsets: Ints, field: i32): Real {
  if (WIDTH === 1) return records.fromByte(offsets[0])[field];
  else {
    const a = records.fromByte(offsets[0])[0];
    const b = records.fromByte(offsets[1])[0];
    const c = records.fromByte(offsets[2])[0];
    const d = records.fromByte(offsets[3])[0];
    return transposed(field, a, b, c, d);
  }
}

/** Writes four fields as the first records. */
export function scatter(records: Reals, a: Real, b: Real, c: Real, d: Real): void {
  records[0] = WIDTH === 1 ? a : transposed(0, a, b, c, d);
  records[WIDTH] = WIDTH === 1 ? b : transposed(1, a, b, c, d);
  records[2 * WIDTH] = WIDTH === 1 ? c : transposed(2, a, b, c, d);
  records[3 * WIDTH] = WIDTH === 1 ? d : transposed(3, a, b, c, d);
}
