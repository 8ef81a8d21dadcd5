import type { ProgramInfo } from "twgl.js";
import type { WorldView } from "../sim/index.ts";
import type { FabricPoints } from "./coarse-fabric.ts";
import { type DrawParams, OUTPUT_GLSL } from "./draw-params.ts";
import { FabricMesh, FLOATS_PER_VERTEX } from "./fabric-mesh.ts";
import { activateProgram, compileProgram } from "./gl.ts";

const FABRIC_VERTEX = `
layout(location = 0) in vec4 vertex;
uniform vec4 toClip;
uniform vec2 clipOffset;
uniform int rows;
out vec2 normalXY;
out float rowFraction; // 0 at the top edge, and 1 at the bottom.
void main() {
  normalXY = vertex.zw;
  rowFraction = float(gl_VertexID % rows) / float(rows - 1);
  gl_Position = vec4(vertex.xy * toClip.xy + toClip.zw + clipOffset, 0.0, 1.0);
}`;

const FABRIC_FRAGMENT = `
uniform vec3 colour;
uniform float brightness;
in vec2 normalXY;
in float rowFraction;
out vec4 fragColour;

// Shading is Blinn-Phong, with one light from the upper left.
const vec3 LIGHT_DIRECTION = vec3(-0.62, 0.35, 0.70);
const vec3 HALF_VECTOR = vec3(-0.34, 0.19, 0.92);
const float SHININESS = 40.0;
// Three stripes near the bottom edge show how the fabric stretches. Distances are fractions of its height.
const float STRIPE_CENTRE = 0.93;
const float MIDDLE_STRIPE_HALF_WIDTH = 0.014;
const float OUTER_STRIPE_OFFSET = 0.034;
const float OUTER_STRIPE_HALF_WIDTH = 0.004;
const vec3 STRIPE_COLOUR = vec3(1.2, 1.1, 0.95);
${OUTPUT_GLSL}
void main() {
  vec3 normal = vec3(normalXY, sqrt(max(1.0 - dot(normalXY, normalXY), 0.0)));
  float diffuse = max(dot(normal, LIGHT_DIRECTION), 0.0);
  float specular = pow(max(dot(normal, HALF_VECTOR), 0.0), SHININESS);

  float fromCentre = abs(rowFraction - STRIPE_CENTRE);
  float toStripe = min(fromCentre - MIDDLE_STRIPE_HALF_WIDTH, abs(fromCentre - OUTER_STRIPE_OFFSET) - OUTER_STRIPE_HALF_WIDTH);
  float antialiasWidth = fwidth(rowFraction) + 1e-4;
  float stripe = smoothstep(antialiasWidth, -antialiasWidth, toStripe);
  vec3 albedo = mix(colour, STRIPE_COLOUR, 0.6 * stripe);

  // Cubing the diffuse term deepens the folds.
  vec3 light = albedo * (0.03 + 0.95 * diffuse * diffuse * diffuse) + 0.16 * specular * (albedo + 0.3);
  fragColour = encodeOutput(brightness * light);
}`;

const DEFAULT_COLOUR = [1, 0.045, 0.09];
/** WebGL lines are one pixel wide, so a rope is drawn once at each of these offsets, in CSS pixels. */
const ROPE_OFFSETS = [
  [0, 0],
  [0.5, 0.5],
  [-0.5, -0.5],
  [1, -1],
  [-1, 1],
];
/** The brightness of a rope that has room to itself, at one canvas pixel per CSS pixel. */
const MAX_ROPE_BRIGHTNESS = 1.3;
/** This scales the estimate of the space between ropes, below which they are dimmed. */
const ROPE_SPACING_FACTOR = 3.5;

/** Draws a fabric as a shaded mesh. It is translucent, so it is brighter where it folds over itself. */
export class FabricPainter {
  readonly #gl: WebGL2RenderingContext;
  readonly #program: ProgramInfo;
  readonly #vertexArray: WebGLVertexArrayObject;
  readonly #vertexBuffer: WebGLBuffer;
  readonly #meshes = new WeakMap<WorldView, FabricMesh>();

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#program = compileProgram(gl, FABRIC_VERTEX, FABRIC_FRAGMENT);
    this.#vertexArray = gl.createVertexArray();
    this.#vertexBuffer = gl.createBuffer();
    gl.bindVertexArray(this.#vertexArray);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#vertexBuffer);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, FLOATS_PER_VERTEX, gl.FLOAT, false, 0, 0);
  }

  draw(
    world: WorldView,
    fabric: FabricPoints,
    { toClip, alpha, colour = DEFAULT_COLOUR, brightness, pixelRatio, directToScreen }: DrawParams,
  ): void {
    const gl = this.#gl;
    const known = this.#meshes.get(world);
    const mesh =
      known?.vertices.length === FLOATS_PER_VERTEX * fabric.count ? known : new FabricMesh(fabric.count);
    this.#meshes.set(world, mesh);
    mesh.update(fabric, alpha);
    gl.bindVertexArray(this.#vertexArray);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#vertexBuffer);
    gl.bufferData(gl.ARRAY_BUFFER, mesh.vertices, gl.STREAM_DRAW);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, mesh.indices, gl.STREAM_DRAW);
    activateProgram(gl, this.#program, {
      toClip,
      colour,
      brightness,
      directToScreen,
      rows: fabric.rows,
      clipOffset: [0, 0],
    });
    gl.drawElements(gl.TRIANGLES, mesh.triangleIndexCount, gl.UNSIGNED_INT, 0);

    // Ropes that hang closer together than they are wide are dimmed, so that their light does not add up to white.
    const lineIndexCount = mesh.indices.length - mesh.firstLineIndex;
    const pixelsPerRope =
      (ROPE_SPACING_FACTOR * toClip[0] * gl.drawingBufferWidth * 2 * fabric.rows) /
      (lineIndexCount * pixelRatio);
    const ropeBrightness = Math.min(MAX_ROPE_BRIGHTNESS * pixelRatio, pixelsPerRope / ROPE_OFFSETS.length);
    const byteOffset = mesh.indices.BYTES_PER_ELEMENT * mesh.firstLineIndex;
    for (const [x, y] of ROPE_OFFSETS) {
      const clipOffset = [
        (2 * x * pixelRatio) / gl.drawingBufferWidth,
        (2 * y * pixelRatio) / gl.drawingBufferHeight,
      ];
      activateProgram(gl, this.#program, { clipOffset, brightness: brightness * ropeBrightness });
      gl.drawElements(gl.LINES, lineIndexCount, gl.UNSIGNED_INT, byteOffset);
    }
  }
}
