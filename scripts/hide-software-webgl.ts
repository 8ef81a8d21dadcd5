/** Runs in a page, before its own scripts. The playground draws only some of the bodies if it learns that there is no GPU. */
export function hideSoftwareWebGl(): void {
  const { prototype } = WebGL2RenderingContext;
  prototype.getExtension = new Proxy(prototype.getExtension, {
    apply: (target, gl, [name]) =>
      name === "WEBGL_debug_renderer_info" ? null : Reflect.apply(target, gl, [name]),
  });
}
