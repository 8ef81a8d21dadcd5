// Water's particles, smeared into a picture of the tank that a shader can find a surface in.
import type { Water, WorldView } from "../sim/index.ts";

const MOST_TEXELS_ACROSS = 640;
/** Light falls to 1/e in this many metres of water. */
const CLARITY = 1.6;

export class WaterField {
  /** For each texel: half the density, the foam, the light that reaches it, and the speed. */
  readonly texels: Uint8ClampedArray;
  readonly across: number;
  readonly up: number;
  readonly #cell: number;
  /** Three sums a texel, with a border of one texel. */
  readonly #sums: Float32Array;
  readonly #blurred: Float32Array;
  readonly #light: Float32Array;

  constructor({ tank, spacing }: Water) {
    this.across = Math.min(Math.round(tank.right / (1.25 * spacing)), MOST_TEXELS_ACROSS);
    this.#cell = tank.right / this.across;
    this.up = Math.round(tank.top / this.#cell);
    this.texels = new Uint8ClampedArray(4 * this.across * this.up);
    this.#sums = new Float32Array(3 * (this.across + 2) * (this.up + 2));
    this.#blurred = new Float32Array(this.#sums.length);
    this.#light = new Float32Array(this.across + 2);
  }

  fill(world: WorldView, water: Water, alpha: number): void {
    this.#smear(world, water, alpha);
    this.#foldBorder();
    this.#shade();
  }

  #smear({ count, arrays, scene }: WorldView, { tank, spacing, foam }: Water, alpha: number): void {
    const { x, y, previousX, previousY, vx = x, vy = y } = arrays;
    const sums = this.#sums.fill(0);
    const { across, up } = this;
    const row = 3 * (across + 2);
    const weight = (spacing / this.#cell) ** 2;
    const brisk = 1 / scene.appearance.fastSpeed;
    const add = (at: number, share: number, froth: number, speed: number): void => {
      sums[at] += share;
      sums[at + 1] += share * froth;
      sums[at + 2] += share * speed;
    };
    for (let i = 0; i < count; i++) {
      const u = ((previousX[i] + (x[i] - previousX[i]) * alpha) * across) / tank.right + 0.5;
      const v = ((previousY[i] + (y[i] - previousY[i]) * alpha) * up) / tank.top + 0.5;
      if (!(u >= 0 && u < across + 1 && v >= 0 && v < up + 1)) continue;
      const at = (v | 0) * row + 3 * (u | 0);
      const right = u - (u | 0);
      const above = (v - (v | 0)) * weight;
      const speed = Math.sqrt(vx[i] * vx[i] + vy[i] * vy[i]) * brisk;
      add(at, (1 - right) * (weight - above), foam[i], speed);
      add(at + 3, right * (weight - above), foam[i], speed);
      add(at + row, (1 - right) * above, foam[i], speed);
      add(at + row + 3, right * above, foam[i], speed);
    }
  }

  /** Mirrors the water in the tank's sides, so that it has no surface against them. */
  #foldBorder(): void {
    const sums = this.#sums;
    const row = 3 * (this.across + 2);
    const fold = (border: number, inside: number): void => {
      sums[border] = sums[inside] += sums[border];
    };
    for (let at = 0; at < row; at++) fold(at, at + row);
    for (let at = 0; at < sums.length; at += row) {
      for (let k = 0; k < 3; k++) {
        fold(at + k, at + 3 + k);
        fold(at + row - 3 + k, at + row - 6 + k);
      }
    }
  }

  /** Blurs the sums, and carries light down from the top. Rows with no water near them are skipped. */
  #shade(): void {
    const { across, up, texels } = this;
    const sums = this.#sums;
    const blurred = this.#blurred;
    const light = this.#light.fill(1);
    const row = 3 * (across + 2);
    const dimming = this.#cell / CLARITY;
    let wetEnd = sums.length;
    while (wetEnd > 0 && sums[wetEnd - 1] === 0) wetEnd--;
    const top = Math.min(Math.ceil(wetEnd / row), up);
    texels.fill(0, 4 * across * top);
    for (let at = row; at < (top + 1) * row; at++)
      blurred[at] = (sums[at - row] + 2 * sums[at] + sums[at + row]) / 16;
    for (let j = top - 1; j >= 0; j--) {
      let left = light[1];
      light[across + 1] = light[across];
      for (let i = 1, at = (j + 1) * row + 3, out = 4 * j * across; i <= across; i++, at += 3, out += 4) {
        const density = blurred[at - 3] + 2 * blurred[at] + blurred[at + 3];
        const each = 255 / (density + 0.02);
        // Light spreads as it sinks, so that a drop casts no long shadow.
        const reaching = (left + light[i] + light[i + 1]) / 3;
        left = light[i];
        light[i] = density < 0.1 ? reaching + 0.1 * (1 - reaching) : reaching * (1 - density * dimming);
        texels[out] = 127.5 * density;
        texels[out + 1] = each * (blurred[at - 2] + 2 * blurred[at + 1] + blurred[at + 4]);
        texels[out + 2] = 255 * reaching;
        texels[out + 3] = each * (blurred[at - 1] + 2 * blurred[at + 2] + blurred[at + 5]);
      }
    }
  }
}
