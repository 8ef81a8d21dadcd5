// Small WebGL2 helpers that every painter shares.
import { createProgramInfo, type ProgramInfo, setUniforms } from "twgl.js";

/** Compiles and links two shaders, which must not have their own `#version` or precision lines. */
export function compileProgram(
  gl: WebGL2RenderingContext,
  vertexSource: string,
  fragmentSource: string,
  defines = "",
): ProgramInfo {
  const header = `#version 300 es\n${defines}\nprecision highp float;\nprecision highp int;\n`;
  let log = "";
  const program = createProgramInfo(
    gl,
    [header + vertexSource, header + fragmentSource],
    (message: string) => {
      log += message;
    },
  );
  // Compiling always fails on a lost context. That is no error, since a new renderer is made when it returns.
  if (!program && !gl.isContextLost())
    throw new Error(
      `The graphics driver could not compile a shader. Update the driver, or try another browser. It reported: ${log}`,
    );
  return program;
}

/** Makes a program current and sets the given uniforms. Its other uniforms keep their values. */
export function activateProgram(
  gl: WebGL2RenderingContext,
  program: ProgramInfo,
  uniforms: Record<string, unknown>,
): void {
  gl.useProgram(program.program);
  setUniforms(program, uniforms);
}

/** Gives the bound texture bilinear filtering with no mipmaps, and clamps it at its edges. */
export function setLinearSampling(gl: WebGL2RenderingContext): void {
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.CLAMP_TO_EDGE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE);
}
