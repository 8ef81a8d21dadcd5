import type { ProgramInfo } from "twgl.js";
import type { Water, WorldView } from "../sim/index.ts";
import { compile, type Paint, SHOWN, sampleSmoothly, use } from "./program.ts";
import { WaterField } from "./water-field.ts";

const VERTEX = `
uniform vec4 toClip;
uniform vec2 tank;
out vec2 uv;
void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
  gl_Position = vec4(uv * tank * toClip.xy + toClip.zw, 0.0, 1.0);
}`;

const FRAGMENT = `
uniform sampler2D field;
uniform vec3 colour;
const vec3 deep = vec3(0.002, 0.03, 0.15);
const vec3 shallow = vec3(0.025, 0.3, 0.62);
uniform float brightness;
in vec2 uv;
out vec4 result;
${SHOWN}
void main() {
  vec4 texel = texture(field, uv);
  float density = 2.0 * texel.r;
  vec2 slope = vec2(dFdx(density), dFdy(density));
  // In pixels, how far inside the surface this is.
  float inside = (density - 0.42) / (length(slope) + 1e-4);
  float wet = clamp(inside + 0.5, 0.0, 1.0);
  float foam = texel.g * texel.g;
  vec3 body = mix(deep, shallow, texel.b * texel.b) + shallow * 0.7 * texel.a * texel.a;
  body = mix(body, vec3(0.75, 0.92, 1.0), 0.7 * foam);
  // The surface shines most where it faces the sky.
  float facing = 0.6 - 0.4 * slope.y / (length(slope) + 1e-4);
  float shine = facing * clamp(1.6 - abs(inside - 0.6), 0.0, 1.0) * step(density, 0.62);
  vec3 spray = mix(shallow, vec3(0.8, 0.95, 1.0), 0.2 + 0.6 * foam) * smoothstep(0.05, 0.3, density);
  result = shown(mix(brightness * brightness * mix(0.7 * spray, body, wet), 1.3 * colour, shine));
}`;

const SKY = [0.6, 0.9, 1];

/** Draws water as one body, with a surface, depth and foam. */
export class WaterPainter {
  readonly #gl: WebGL2RenderingContext;
  readonly #program: ProgramInfo;
  readonly #texture: WebGLTexture;
  readonly #fields = new WeakMap<WorldView, WaterField>();

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#program = compile(gl, VERTEX, FRAGMENT);
    this.#texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, this.#texture);
    sampleSmoothly(gl);
  }

  /** A lane's colour goes on the surface. */
  draw(world: WorldView, water: Water, { toClip, alpha, colour, brightness, plain }: Paint): void {
    const gl = this.#gl;
    const field = this.#fields.get(world) ?? new WaterField(water);
    this.#fields.set(world, field);
    field.fill(world, water, alpha);
    gl.bindTexture(gl.TEXTURE_2D, this.#texture);
    gl.texImage2D(
      gl.TEXTURE_2D,
      0,
      gl.RGBA8,
      field.across,
      field.up,
      0,
      gl.RGBA,
      gl.UNSIGNED_BYTE,
      field.texels,
    );
    use(gl, this.#program, {
      toClip,
      brightness,
      plain,
      tank: [water.tank.right, water.tank.top],
      field: this.#texture,
      colour: colour ?? SKY,
    });
    gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }
}
