export const SCREEN_VERTEX = `
out vec2 uv;
void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}`;

/** Five taps along a line. With no reach it is a copy. */
export const BLUR_FRAGMENT = `
uniform sampler2D image;
uniform vec2 reach;
in vec2 uv;
out vec4 result;
// So few taps would give a blinding spot a square halo.
vec4 tap(vec2 at) {
  return min(texture(image, at), 5.0);
}
void main() {
  result = 0.28 * tap(uv)
    + 0.24 * (tap(uv + reach) + tap(uv - reach))
    + 0.12 * (tap(uv + 2.0 * reach) + tap(uv - 2.0 * reach));
}`;

export const COMPOSITE_FRAGMENT = `
uniform sampler2D image;
uniform sampler2D halo;
uniform sampler2D trail;
uniform float haloWeight;
uniform float trailWeight;
in vec2 uv;
out vec4 result;
void main() {
  // Only bright regions glow: the halo is too coarse to look round about a lone body.
  vec3 glow = texture(halo, uv).rgb;
  vec3 light = texture(image, uv).rgb + haloWeight * glow * smoothstep(0.0, 0.35, glow.r + glow.g + glow.b);
  if (trailWeight > 0.0) light += trailWeight * texture(trail, uv).rgb;
  // Dense light spills into the other channels and rolls off toward white.
  light += 0.02 * (light.r + light.g + light.b);
  vec3 exposed = sqrt(1.0 - exp(-light));
  vec3 night = mix(vec3(0.043, 0.055, 0.094), vec3(0.02, 0.024, 0.043), min(dot(uv - 0.5, uv - 0.5) * 3.0, 1.0));
  result = vec4(night + exposed * (1.0 - night), 1.0);
}`;
