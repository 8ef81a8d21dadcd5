import { setLinearSampling } from "./gl.ts";

export interface RenderTarget {
  readonly texture: WebGLTexture;
  readonly framebuffer: WebGLFramebuffer;
  readonly width: number;
  readonly height: number;
}

/** Creates a black target that is `downscale` times smaller than the canvas. */
export function createTarget(gl: WebGL2RenderingContext, format: number, downscale: number): RenderTarget {
  const width = Math.ceil(gl.drawingBufferWidth / downscale);
  const height = Math.ceil(gl.drawingBufferHeight / downscale);
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, format, width, height);
  setLinearSampling(gl);
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
  return { texture, framebuffer, width, height };
}

export function deleteTarget(gl: WebGL2RenderingContext, { texture, framebuffer }: RenderTarget): void {
  gl.deleteTexture(texture);
  gl.deleteFramebuffer(framebuffer);
}
