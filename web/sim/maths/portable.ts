// Engines disagree on the last bits of Math.exp, log, sin and cos. Whatever reaches the state uses
// these instead: they need only + - × ÷, which are the same everywhere. Good to about 1e-15.

/** exp(x) - 1 */
export function expm1(x: number): number {
  if (x < -40) return -1;
  let halvings = 0;
  let small = Math.min(x, 710);
  for (; Math.abs(small) > 0.25; halvings++) small /= 2;
  let sum = 0;
  for (let term = 13; term > 0; term--) sum = (small / term) * (1 + sum);
  for (; halvings > 0; halvings--) sum *= sum + 2;
  return sum;
}

export function log(x: number): number {
  if (x <= 0) return -Infinity;
  let doublings = 0;
  let near = Math.min(x, Number.MAX_VALUE);
  for (; near > Math.SQRT2; doublings++) near /= 2;
  for (; near < Math.SQRT1_2; doublings--) near *= 2;
  const ratio = (near - 1) / (near + 1);
  let sum = 0;
  for (let odd = 21; odd > 0; odd -= 2) sum = 1 / odd + ratio * ratio * sum;
  return 2 * ratio * sum + doublings * Math.LN2;
}

/** sin(2π·turns) */
export function sinTurns(turns: number): number {
  const phase = turns - Math.floor(turns + 0.5);
  const folded = Math.abs(phase) > 0.25 ? Math.sign(phase) / 2 - phase : phase;
  const angle = folded * 2 * Math.PI;
  let sum = 1;
  for (let n = 20; n > 0; n -= 2) sum = 1 - ((angle * angle) / (n * (n + 1))) * sum;
  return angle * sum;
}

/** cos(2π·turns) */
export function cosTurns(turns: number): number {
  return sinTurns(turns + 0.25);
}
