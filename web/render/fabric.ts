import type { ProgramInfo } from "twgl.js";
import type { Fabric, WorldView } from "../sim/index.ts";
import { FabricMesh, VERTEX_FLOATS } from "./fabric-mesh.ts";
import { compile, type Paint, SHOWN, use } from "./program.ts";

const VERTEX = `
layout(location = 0) in vec4 vertex;
uniform vec4 toClip;
uniform vec2 nudge;
uniform int rows;
out vec2 tilt;
out float downward;
void main() {
  tilt = vertex.zw;
  downward = float(gl_VertexID % rows) / float(rows - 1);
  gl_Position = vec4(vertex.xy * toClip.xy + toClip.zw + nudge, 0.0, 1.0);
}`;

const FRAGMENT = `
uniform vec3 colour;
uniform float brightness;
in vec2 tilt;
in float downward;
out vec4 result;
${SHOWN}
void main() {
  vec3 normal = vec3(tilt, sqrt(max(1.0 - dot(tilt, tilt), 0.0)));
  float lit = max(dot(normal, vec3(-0.62, 0.35, 0.70)), 0.0);
  float sheen = pow(max(dot(normal, vec3(-0.34, 0.19, 0.92)), 0.0), 40.0);
  // Bands woven in above the hem show how it has stretched.
  float edge = fwidth(downward) + 1e-4;
  float band = smoothstep(edge, -edge, min(abs(downward - 0.93) - 0.014, abs(abs(downward - 0.93) - 0.034) - 0.004));
  vec3 dye = mix(colour, vec3(1.2, 1.1, 0.95), 0.6 * band);
  result = shown(brightness * (dye * (0.03 + 0.95 * lit * lit * lit) + 0.16 * sheen * (dye + 0.3)));
}`;

const CRIMSON = [1, 0.045, 0.09];
/** GL's lines are one pixel wide, so a rope is drawn once at each of these offsets, in CSS pixels. */
const STRANDS = [
  [0, 0],
  [0.5, 0.5],
  [-0.5, -0.5],
  [1, -1],
  [-1, 1],
];

/** Draws a fabric as a shaded mesh. It is sheer: where it folds over, the layers' light adds up. */
export class FabricPainter {
  readonly #gl: WebGL2RenderingContext;
  readonly #program: ProgramInfo;
  readonly #layout: WebGLVertexArrayObject;
  readonly #vertices: WebGLBuffer;
  readonly #meshes = new WeakMap<WorldView, FabricMesh>();

  constructor(gl: WebGL2RenderingContext) {
    this.#gl = gl;
    this.#program = compile(gl, VERTEX, FRAGMENT);
    this.#layout = gl.createVertexArray();
    this.#vertices = gl.createBuffer();
    gl.bindVertexArray(this.#layout);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#vertices);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.enableVertexAttribArray(0);
    gl.vertexAttribPointer(0, VERTEX_FLOATS, gl.FLOAT, false, 0, 0);
  }

  draw(
    world: WorldView,
    fabric: Fabric,
    { toClip, alpha, colour = CRIMSON, brightness, pixelRatio, plain }: Paint,
  ): void {
    const gl = this.#gl;
    const mesh = this.#meshes.get(world) ?? new FabricMesh(world.count);
    this.#meshes.set(world, mesh);
    mesh.fill(world, fabric, alpha);
    gl.bindVertexArray(this.#layout);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.#vertices);
    gl.bufferData(gl.ARRAY_BUFFER, mesh.vertices, gl.STREAM_DRAW);
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, mesh.indices, gl.STREAM_DRAW);
    use(gl, this.#program, { toClip, colour, brightness, plain, rows: fabric.rows, nudge: [0, 0] });
    gl.drawElements(gl.TRIANGLES, mesh.cornerCount, gl.UNSIGNED_INT, 0);

    // Ropes that hang closer than they are wide share their light.
    const ends = mesh.indices.length - mesh.firstLine;
    const pixelsEach = (3.5 * toClip[0] * gl.drawingBufferWidth * 2 * fabric.rows) / (ends * pixelRatio);
    for (const [x, y] of STRANDS) {
      const nudge = [
        (2 * x * pixelRatio) / gl.drawingBufferWidth,
        (2 * y * pixelRatio) / gl.drawingBufferHeight,
      ];
      use(gl, this.#program, { nudge, brightness: brightness * Math.min(1.3 * pixelRatio, pixelsEach / 5) });
      gl.drawElements(gl.LINES, ends, gl.UNSIGNED_INT, 4 * mesh.firstLine);
    }
  }
}
