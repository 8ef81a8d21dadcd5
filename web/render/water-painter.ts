import type { ProgramInfo } from "twgl.js";
import type { Water, WorldView } from "../sim/index.ts";
import { type DrawParams, OUTPUT_GLSL } from "./draw-params.ts";
import { activateProgram, compileProgram, setLinearSampling } from "./gl.ts";
import { WaterField } from "./water-field.ts";

/** Draws one quad that covers the tank. */
const WATER_VERTEX = `
uniform vec4 toClip;
uniform vec2 tankSize;
out vec2 uv;
void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = vec4(uv * tankSize * toClip.xy + toClip.zw, 0.0, 1.0);
}`;

const WATER_FRAGMENT = `
uniform sampler2D field;
uniform vec3 surfaceColour;
uniform float brightness;
in vec2 uv;
out vec4 fragColour;

const vec3 DEEP_COLOUR = vec3(0.002, 0.03, 0.15);
const vec3 SHALLOW_COLOUR = vec3(0.025, 0.3, 0.62);
const vec3 FOAM_COLOUR = vec3(0.75, 0.92, 1.0);
const vec3 SPRAY_COLOUR = vec3(0.8, 0.95, 1.0);
// The surface is the contour at this density. Water at rest has a density of 1.
const float SURFACE_DENSITY = 0.42;
// Denser water gets no highlight, so that a steep gradient under the surface does not shine.
const float MAX_HIGHLIGHT_DENSITY = 0.62;
// Spray, which is water too thin to have a surface, fades in between these densities.
const float SPRAY_START_DENSITY = 0.05;
const float SPRAY_FULL_DENSITY = 0.3;
${OUTPUT_GLSL}
void main() {
  vec4 texel = texture(field, uv);
  float density = 2.0 * texel.r;
  float foam = texel.g * texel.g;
  float daylight = texel.b;
  float speed = texel.a;

  vec2 gradient = vec2(dFdx(density), dFdy(density));
  float steepness = length(gradient) + 1e-4;
  float pixelsInside = (density - SURFACE_DENSITY) / steepness;
  float coverage = clamp(pixelsInside + 0.5, 0.0, 1.0);

  vec3 water = mix(DEEP_COLOUR, SHALLOW_COLOUR, daylight * daylight) + SHALLOW_COLOUR * 0.7 * speed * speed;
  water = mix(water, FOAM_COLOUR, 0.7 * foam);
  vec3 spray = mix(SHALLOW_COLOUR, SPRAY_COLOUR, 0.2 + 0.6 * foam) * smoothstep(SPRAY_START_DENSITY, SPRAY_FULL_DENSITY, density);

  // The highlight is a line about two pixels wide along the surface. It is brightest where the surface faces up.
  float facingUp = 0.6 - 0.4 * gradient.y / steepness;
  float highlight = facingUp * clamp(1.6 - abs(pixelsInside - 0.6), 0.0, 1.0) * step(density, MAX_HIGHLIGHT_DENSITY);
  vec3 light = brightness * brightness * mix(0.7 * spray, water, coverage);
  fragColour = encodeOutput(mix(light, 1.3 * surfaceColour, highlight));
}`;

const DEFAULT_SURFACE_COLOUR = [0.6, 0.9, 1];

/** Draws water as a continuous liquid with a surface, depth and foam. The surface has the lane's colour. */
export class WaterPainter {
  readonly #gl: WebGL2RenderingContext;
  readonly #program: ProgramInfo;
  readonly #texture: WebGLTexture;
  readonly #fields = new WeakMap<WorldView, WaterField>();

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#program = compileProgram(gl, WATER_VERTEX, WATER_FRAGMENT);
    this.#texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, this.#texture);
    setLinearSampling(gl);
  }

  draw(
    world: WorldView,
    water: Water,
    { toClip, alpha, colour, brightness, directToScreen }: DrawParams,
  ): void {
    const gl = this.#gl;
    const field = this.#fields.get(world) ?? new WaterField(water);
    this.#fields.set(world, field);
    field.update(world, water, alpha);
    const { width, height, texels } = field;
    gl.bindTexture(gl.TEXTURE_2D, this.#texture);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, texels);
    activateProgram(gl, this.#program, {
      toClip,
      brightness,
      directToScreen,
      tankSize: [water.tank.right, water.tank.top],
      field: this.#texture,
      surfaceColour: colour ?? DEFAULT_SURFACE_COLOUR,
    });
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }
}
