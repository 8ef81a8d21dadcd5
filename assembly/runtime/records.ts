// Records of four floats, which is how bodies are best kept when they are read out of order. A record
// loads as one vector, and a transpose of four makes each field a Real. The compiler shares the loads
// and shuffles between the fields of the same records.
import { Floats, Ints, Reals } from "./arrays";
import { activeBodies } from "./pass";
import { Bits, Real, WIDTH } from "./real";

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

/** `gather`, less the same field of the `own` records. Subtracting first spares those a transpose, and four registers. */
export function gatherLess(records: Reals, offsets: Ints, own: Reals, field: i32): Real {
  if (WIDTH === 1) return records.fromByte(offsets[0])[field] - own[field];
  else {
    const a = records.fromByte(offsets[0])[0] - own[0];
    const b = records.fromByte(offsets[1])[0] - own[4];
    const c = records.fromByte(offsets[2])[0] - own[8];
    const d = records.fromByte(offsets[3])[0] - own[12];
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

/** The values of the bodies whose numbers are listed. */
export function pick(values: Floats, numbers: Ints): Real {
  if (WIDTH === 1) return values[numbers[0]];
  else return f32x4(values[numbers[0]], values[numbers[1]], values[numbers[2]], values[numbers[3]]);
}

/** One field of the records that start at some words. */
export function fieldAt(records: Reals, words: Bits, field: i32): Real {
  if (WIDTH === 1) return records[words + field];
  else {
    const a = records[i32x4.extract_lane(words, 0)];
    const b = records[i32x4.extract_lane(words, 1)];
    const c = records[i32x4.extract_lane(words, 2)];
    const d = records[i32x4.extract_lane(words, 3)];
    return transposed(field, a, b, c, d);
  }
}

function addTwo(records: Reals, word: i32, apart: i32, first: Real, second: Real): void {
  records[word] += first;
  records[word + apart] += second;
}

/**
 * Adds a record (a, b, c, d) at each body's word, and (e, f, g, h) `apart` words on. Bodies may share
 * words, so each is done before the next, and the sums have one order at any width.
 */
// biome-ignore format: two records
export function addRecords(
  records: Reals, words: Bits, apart: i32,
  a: Real, b: Real, c: Real, d: Real,
  e: Real, f: Real, g: Real, h: Real,
): void {
  if (WIDTH === 1) {
    addTwo(records, words, apart, a, e);
    addTwo(records, words + 1, apart, b, f);
    addTwo(records, words + 2, apart, c, g);
    addTwo(records, words + 3, apart, d, h);
  } else {
    addTwo(records, i32x4.extract_lane(words, 0), apart, transposed(0, a, b, c, d), transposed(0, e, f, g, h));
    if (activeBodies() > 1)
      addTwo(records, i32x4.extract_lane(words, 1), apart, transposed(1, a, b, c, d), transposed(1, e, f, g, h));
    if (activeBodies() > 2)
      addTwo(records, i32x4.extract_lane(words, 2), apart, transposed(2, a, b, c, d), transposed(2, e, f, g, h));
    if (activeBodies() > 3)
      addTwo(records, i32x4.extract_lane(words, 3), apart, transposed(3, a, b, c, d), transposed(3, e, f, g, h));
  }
}
