// Splats water particles onto a grid, which becomes the texture in which the water shader finds the surface.
import { getBodyIndex, type Water, type WorldView } from "../sim/index.ts";

/** A texel is this many particle spacings wide, so that water at rest leaves no texel empty. */
const TEXEL_SPACINGS = 1.25;
/** The grid is filled on the CPU in every frame, so its width in texels is limited. */
const MAX_WIDTH = 640;
/** Splatting more particles than this would hold up the page, so a sample of them is taken. */
const MAX_SPLATTED = 131_072;
/** A sample is less even than the whole. On a grid this wide, each texel of water gets about four of its particles or more. */
const MAX_SAMPLED_WIDTH = 384;
/** Light falls to 1/e in this many metres of water. */
const ATTENUATION_LENGTH = 1.6;
/** A texel below this density is air. Water at rest has a density of 1. */
const AIR_DENSITY = 0.1;
/** Each texel of air restores this fraction of the missing light, so that spray casts only a short shadow. */
const LIGHT_RECOVERY = 0.1;
/** This is added to a density before dividing by it, so that an empty texel gives 0 and not NaN. */
const DENSITY_EPSILON = 0.02;

export class WaterField {
  /** RGBA texels that hold half the density, the foam, the light that reaches the texel, and the speed. */
  readonly texels: Uint8ClampedArray;
  readonly width: number;
  readonly height: number;
  /** The width of a texel, in metres. */
  readonly #texelSize: number;
  /** Three floats per texel: density, density × foam and density × speed. There is a border of one texel. */
  readonly #sums: Float32Array;
  /** The sums after the vertical half of the blur. */
  readonly #blurred: Float32Array;
  /** The light in each column, from 0 to 1, at the row that is being written. */
  readonly #light: Float32Array;

  /** One particle in this many is splatted. */
  readonly #stride: number;
  #shown = { revision: NaN, alpha: NaN };

  constructor({ tank, spacing, foam }: Water) {
    this.#stride = Math.ceil(foam.length / MAX_SPLATTED);
    const maxWidth = this.#stride > 1 ? MAX_SAMPLED_WIDTH : MAX_WIDTH;
    this.width = Math.min(Math.round(tank.right / (TEXEL_SPACINGS * spacing)), maxWidth);
    this.#texelSize = tank.right / this.width;
    this.height = Math.round(tank.top / this.#texelSize);
    this.texels = new Uint8ClampedArray(4 * this.width * this.height);
    this.#sums = new Float32Array(3 * (this.width + 2) * (this.height + 2));
    this.#blurred = new Float32Array(this.#sums.length);
    this.#light = new Float32Array(this.width + 2);
  }

  /** Recomputes `texels` from the particles' positions, interpolated by `alpha`. */
  update(world: WorldView, water: Water, alpha: number): void {
    if (world.revision === this.#shown.revision && alpha === this.#shown.alpha) return;
    this.#shown = { revision: world.revision, alpha };
    this.#splatParticles(world, water, alpha);
    this.#mirrorBorder();
    this.#writeTexels();
  }

  /** Adds each particle to its four nearest texels, with bilinear weights. */
  #splatParticles({ count, arrays, scene }: WorldView, { tank, spacing, foam }: Water, alpha: number): void {
    const { x, y, previousX, previousY, vx = x, vy = y } = arrays;
    const sums = this.#sums.fill(0);
    const { width, height } = this;
    const rowStride = 3 * (width + 2);
    const stride = this.#stride;
    const particleWeight = stride * (spacing / this.#texelSize) ** 2;
    const speedScale = 1 / scene.appearance.fastSpeed;
    const addToTexel = (index: number, weight: number, particleFoam: number, speed: number): void => {
      sums[index] += weight;
      sums[index + 1] += weight * particleFoam;
      sums[index + 2] += weight * speed;
    };
    for (let point = 0, end = Math.floor(count / stride); point < end; point++) {
      const i = stride === 1 ? point : getBodyIndex(point, stride);
      const u = ((previousX[i] + (x[i] - previousX[i]) * alpha) * width) / tank.right + 0.5;
      const v = ((previousY[i] + (y[i] - previousY[i]) * alpha) * height) / tank.top + 0.5;
      // The test is negated as a whole so that it also skips NaN.
      if (!(u >= 0 && u < width + 1 && v >= 0 && v < height + 1)) continue;
      const index = (v | 0) * rowStride + 3 * (u | 0);
      const rightFraction = u - (u | 0);
      const upperWeight = (v - (v | 0)) * particleWeight;
      const lowerWeight = particleWeight - upperWeight;
      const speed = Math.sqrt(vx[i] * vx[i] + vy[i] * vy[i]) * speedScale;
      addToTexel(index, (1 - rightFraction) * lowerWeight, foam[i], speed);
      addToTexel(index + 3, rightFraction * lowerWeight, foam[i], speed);
      addToTexel(index + rowStride, (1 - rightFraction) * upperWeight, foam[i], speed);
      addToTexel(index + rowStride + 3, rightFraction * upperWeight, foam[i], speed);
    }
  }

  /** Mirrors the water at the tank's floor and sides, so that no surface is drawn against them. */
  #mirrorBorder(): void {
    const sums = this.#sums;
    const rowStride = 3 * (this.width + 2);
    const mirror = (border: number, inside: number): void => {
      const total = sums[inside] + sums[border];
      sums[inside] = total;
      sums[border] = total;
    };
    for (let index = 0; index < rowStride; index++) mirror(index, index + rowStride);
    for (let rowStart = 0; rowStart < sums.length; rowStart += rowStride) {
      for (let channel = 0; channel < 3; channel++) {
        mirror(rowStart + channel, rowStart + 3 + channel);
        mirror(rowStart + rowStride - 3 + channel, rowStart + rowStride - 6 + channel);
      }
    }
  }

  /** Blurs the sums with a 3×3 binomial kernel, and propagates light down from the top row. */
  #writeTexels(): void {
    const { width, height, texels } = this;
    const sums = this.#sums;
    const blurred = this.#blurred;
    const light = this.#light.fill(1);
    const rowStride = 3 * (width + 2);
    const absorption = this.#texelSize / ATTENUATION_LENGTH;

    // The rows above the highest particle are only cleared, which saves most of the work when the water is calm.
    let wetEnd = sums.length;
    while (wetEnd > 0 && sums[wetEnd - 1] === 0) wetEnd--;
    const wetRows = Math.min(Math.ceil(wetEnd / rowStride), height);
    texels.fill(0, 4 * width * wetRows);

    for (let index = rowStride; index < (wetRows + 1) * rowStride; index++)
      blurred[index] = (sums[index - rowStride] + 2 * sums[index] + sums[index + rowStride]) / 16;

    for (let row = wetRows - 1; row >= 0; row--) {
      let leftLight = light[1];
      light[width + 1] = light[width];
      let index = (row + 1) * rowStride + 3;
      let texel = 4 * row * width;
      for (let column = 1; column <= width; column++, index += 3, texel += 4) {
        const density = blurred[index - 3] + 2 * blurred[index] + blurred[index + 3];
        // This turns a density-weighted sum into a mean, scaled to a byte.
        const toMeanByte = 255 / (density + DENSITY_EPSILON);
        // Light spreads sideways as it goes down, which softens the shadows.
        const incoming = (leftLight + light[column] + light[column + 1]) / 3;
        leftLight = light[column];
        light[column] =
          density < AIR_DENSITY
            ? incoming + LIGHT_RECOVERY * (1 - incoming)
            : incoming * (1 - density * absorption);
        texels[texel] = 127.5 * density;
        texels[texel + 1] = toMeanByte * (blurred[index - 2] + 2 * blurred[index + 1] + blurred[index + 4]);
        texels[texel + 2] = 255 * incoming;
        texels[texel + 3] = toMeanByte * (blurred[index - 1] + 2 * blurred[index + 2] + blurred[index + 5]);
      }
    }
  }
}
