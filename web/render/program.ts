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
