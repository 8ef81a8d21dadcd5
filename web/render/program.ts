import { createProgramInfo, type ProgramInfo, setUniforms } from "twgl.js";

export function compile(
  gl: WebGL2RenderingContext,
  vertex: string,
  fragment: string,
  defines = "",
): ProgramInfo {
  const header = `#version 300 es\n${defines}\nprecision highp float;\nprecision highp int;\n`;
  let log = "";
  const info = createProgramInfo(gl, [header + vertex, header + fragment], (message: string) => {
    log += message;
  });
  if (!info && !gl.isContextLost()) throw new Error(`The graphics driver refused a shader: ${log}`);
  return info;
}

export function use(gl: WebGL2RenderingContext, info: ProgramInfo, uniforms: Record<string, unknown>): void {
  gl.useProgram(info.program);
  setUniforms(info, uniforms);
}

/** For the texture that is bound. */
export function sampleSmoothly(gl: WebGL2RenderingContext): void {
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T])
    gl.texParameteri(gl.TEXTURE_2D, axis, gl.CLAMP_TO_EDGE);
}

/** For fragment shaders. A plain picture gets no tone mapping afterward, so each fragment does its own. */
export const SHOWN = `
uniform bool plain;
vec4 shown(vec3 light) {
  return vec4(plain ? sqrt(light / (light + 0.8)) : light, 1.0);
}`;

/** How a layer is to be painted. */
export interface Paint {
  /** From the world to clip space: a scale, then an offset. */
  readonly toClip: readonly number[];
  readonly pixelRatio: number;
  readonly alpha: number;
  /** The lane's, as linear light, if it has one. */
  readonly colour: readonly number[] | undefined;
  readonly brightness: number;
  readonly plain: boolean;
}
