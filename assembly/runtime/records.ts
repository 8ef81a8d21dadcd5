// SIMD access to an array of structs, where each struct (a record) is four floats. This layout suits data that
// is read out of order: a record loads as one vector, and a 4×4 transpose turns four records into one Real for
// each field. The optimiser shares the loads and shuffles among reads of different fields of the same records.
import { Floats, Ints, Reals } from "./arrays";
import { activeBodyCount } from "./pass";
import { Bits, Real, WIDTH } from "./real";

export const RECORD_WORDS = 4;

/** Returns column `k` of the 4×4 matrix whose rows are a, b, c and d. */
function getColumn(k: i32, a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = k < 2 ? v128.shuffle<f32>(a, b, 0, 4, 1, 5) : v128.shuffle<f32>(a, b, 2, 6, 3, 7);
  const cd = k < 2 ? v128.shuffle<f32>(c, d, 0, 4, 1, 5) : v128.shuffle<f32>(c, d, 2, 6, 3, 7);
  return k % 2 === 0 ? v128.shuffle<f64>(ab, cd, 0, 2) : v128.shuffle<f64>(ab, cd, 1, 3);
}

/** Loads one field of the first WIDTH records. */
export function fieldOf(records: Reals, field: i32): Real {
  if (WIDTH === 1) return records[field];
  else return getColumn(field, records[0], records[4], records[8], records[12]);
}

/** Loads one field of the records at the first WIDTH byte offsets in `offsets`. */
export function gather(records: Reals, offsets: Ints, field: i32): Real {
  if (WIDTH === 1) return records.offsetBytes(offsets[0])[field];
  else {
    const a = records.offsetBytes(offsets[0])[0];
    const b = records.offsetBytes(offsets[1])[0];
    const c = records.offsetBytes(offsets[2])[0];
    const d = records.offsetBytes(offsets[3])[0];
    return getColumn(field, a, b, c, d);
  }
}

/**
 * Returns `gather(records, offsets, field)` minus the same field of the first WIDTH `own` records.
 * Subtracting before the transpose saves a second transpose and four registers.
 */
export function gatherLess(records: Reals, offsets: Ints, own: Reals, field: i32): Real {
  if (WIDTH === 1) return records.offsetBytes(offsets[0])[field] - own[field];
  else {
    const a = records.offsetBytes(offsets[0])[0] - own[0];
    const b = records.offsetBytes(offsets[1])[0] - own[4];
    const c = records.offsetBytes(offsets[2])[0] - own[8];
    const d = records.offsetBytes(offsets[3])[0] - own[12];
    return getColumn(field, a, b, c, d);
  }
}

/** Stores four fields as the first WIDTH records. */
export function scatter(records: Reals, a: Real, b: Real, c: Real, d: Real): void {
  records[0] = WIDTH === 1 ? a : getColumn(0, a, b, c, d);
  records[WIDTH] = WIDTH === 1 ? b : getColumn(1, a, b, c, d);
  records[2 * WIDTH] = WIDTH === 1 ? c : getColumn(2, a, b, c, d);
  records[3 * WIDTH] = WIDTH === 1 ? d : getColumn(3, a, b, c, d);
}

/** Loads `values[i]` for each of the first WIDTH `indices`. */
export function pick(values: Floats, indices: Ints): Real {
  if (WIDTH === 1) return values[indices[0]];
  else return f32x4(values[indices[0]], values[indices[1]], values[indices[2]], values[indices[3]]);
}

/** Loads one field of the records that start at the given word offsets, one in each SIMD lane. */
export function fieldAt(records: Reals, words: Bits, field: i32): Real {
  if (WIDTH === 1) return records[words + field];
  else {
    const a = records[i32x4.extract_lane(words, 0)];
    const b = records[i32x4.extract_lane(words, 1)];
    const c = records[i32x4.extract_lane(words, 2)];
    const d = records[i32x4.extract_lane(words, 3)];
    return getColumn(field, a, b, c, d);
  }
}

function addPair(records: Reals, word: i32, stride: i32, first: Real, second: Real): void {
  records[word] += first;
  records[word + stride] += second;
}

/**
 * A scatter-add. For each body, it adds the record (a, b, c, d) at that body's word offset, and (e, f, g, h)
 * `stride` words further on. Bodies may share an offset, so they are added one after another. That also gives
 * the sums the same order with and without SIMD.
 */
// biome-ignore format: each record has a line of its own
export function addRecords(
  records: Reals, words: Bits, stride: i32,
  a: Real, b: Real, c: Real, d: Real,
  e: Real, f: Real, g: Real, h: Real,
): void {
  if (WIDTH === 1) {
    addPair(records, words, stride, a, e);
    addPair(records, words + 1, stride, b, f);
    addPair(records, words + 2, stride, c, g);
    addPair(records, words + 3, stride, d, h);
  } else {
    addPair(records, i32x4.extract_lane(words, 0), stride, getColumn(0, a, b, c, d), getColumn(0, e, f, g, h));
    if (activeBodyCount() > 1)
      addPair(records, i32x4.extract_lane(words, 1), stride, getColumn(1, a, b, c, d), getColumn(1, e, f, g, h));
    if (activeBodyCount() > 2)
      addPair(records, i32x4.extract_lane(words, 2), stride, getColumn(2, a, b, c, d), getColumn(2, e, f, g, h));
    if (activeBodyCount() > 3)
      addPair(records, i32x4.extract_lane(words, 3), stride, getColumn(3, a, b, c, d), getColumn(3, e, f, g, h));
  }
}
