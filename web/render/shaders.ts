/** Body shaders draw point sprites or, with QUADS defined, instanced quads for sizes past the driver's limit. */
export const BODY_VERTEX = `
layout(location = 0) in float x;
layout(location = 1) in float y;
layout(location = 2) in float previousX;
layout(location = 3) in float previousY;
layout(location = 4) in float exactX;
layout(location = 5) in float exactY;
layout(location = 6) in float ownRadius;
layout(location = 7) in float ownTint;

uniform vec4 toClip;       // scale, then offset
uniform vec2 pixel;        // one pixel in clip space
uniform float alpha;
uniform float diameter;    // in pixels, for a radius of 1
uniform float radius;      // 0 where each body has its own
uniform float smallest;
uniform float largest;
uniform float leap;        // a longer move is not drawn on its way
uniform int stride;
uniform vec2 tintOrder;    // turns per body (0 for golden-ratio steps, -1 where each has its own), and a shift
uniform int colouring;     // palette, one colour, speed, error
uniform vec3 colour;
uniform float heatScale;
uniform float brightness;

out vec3 light;
out float size;
#ifdef QUADS
out vec2 corner;
#endif

vec3 palette(float t) {
  const vec3 stops[5] = vec3[](
    vec3(0.06, 0.42, 1.0), vec3(0.05, 0.85, 0.8), vec3(1.0, 0.62, 0.16), vec3(1.0, 0.16, 0.42), vec3(0.42, 0.2, 1.0));
  float at = fract(t) * 5.0;
  return mix(stops[int(at) % 5], stops[(int(at) + 1) % 5], smoothstep(0.0, 1.0, fract(at)));
}

// Rises in lightness, so that it reads without colour vision.
vec3 heat(float t) {
  t = clamp(t, 0.0, 1.0) * 2.0;
  vec3 warm = vec3(1.0, 0.22, 0.38);
  return t < 1.0 ? mix(vec3(0.08, 0.2, 0.85), warm, t) : mix(warm, vec3(1.3, 1.1, 0.35), t - 1.0);
}

void main() {
#ifdef QUADS
  int body = gl_InstanceID * stride;
#else
  int body = gl_VertexID * stride;
#endif
  vec2 now = vec2(x, y);
  vec2 before = vec2(previousX, previousY);
  vec2 shown = distance(before, now) > leap ? now : mix(before, now, alpha);

  float tint = tintOrder.x > 0.0 ? float(body) * tintOrder.x + tintOrder.y : float(uint(body) * 0x9e3779b9u) / 4294967296.0;
  if (tintOrder.x < 0.0) tint = ownTint;
  if (colouring == 0) light = palette(tint);
  else if (colouring == 1) light = colour * (0.9 + 0.25 * cos(6.2832 * tint));
  else light = heat(sqrt(heatScale * distance(now, colouring == 2 ? before : vec2(exactX, exactY))));
  light *= brightness;

  size = max(min(diameter * (radius > 0.0 ? radius : ownRadius), largest), smallest);
  vec2 centre = shown * toClip.xy + toClip.zw;
#ifdef QUADS
  corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  gl_Position = vec4(centre + corner * size * 0.5 * pixel, 0.0, 1.0);
#else
  gl_PointSize = size;
  gl_Position = vec4(centre, 0.0, 1.0);
#endif
}`;

export const BODY_FRAGMENT = `
uniform int style; // light, solid, ring
in vec3 light;
in float size;
#ifdef QUADS
in vec2 corner;
#endif
out vec4 result;

void main() {
#ifndef QUADS
  vec2 corner = gl_PointCoord * 2.0 - 1.0;
#endif
  float r = length(corner);
  float inside = clamp((1.0 - r) * size * 0.5 + 0.25, 0.0, 1.0);
  float cover = style == 0 ? max(1.0 - r * r, 0.0)
    : style == 1 ? inside * (1.0 - 0.45 * r * r)
    : inside * clamp(2.0 - (1.0 - r) * size * 0.5, 0.0, 1.0);
  result = vec4(light * cover, 1.0);
}`;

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
