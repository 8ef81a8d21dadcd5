import { PICKER } from "../sim/index.ts";
import { SHOWN } from "./program.ts";

/** Body shaders draw point sprites or, with QUADS defined, instanced quads for sizes past the driver's limit. */
export const BODY_VERTEX = `
layout(location = 0) in vec2 place;
layout(location = 1) in float shade;
layout(location = 2) in float ownRadius;

uniform vec4 toClip;       // scale, then offset
uniform vec2 pixel;        // one pixel in clip space
uniform float diameter;    // in pixels, for a radius of 1
uniform float radius;      // 0 where each body has its own
uniform float smallest;
uniform float largest;
uniform int thinning;      // one body in 2^thinning is drawn
uniform vec2 tintOrder;    // turns per body (0 for golden-ratio steps), and a shift
uniform int colouring;     // palette, own tint, one colour, heat
uniform vec3 colour;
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
  uint point = uint(gl_InstanceID);
#else
  uint point = uint(gl_VertexID);
#endif
  uint body = (point << thinning) + ((point * ${PICKER}u) >> 16 >> (16 - thinning));
  float tint = tintOrder.x > 0.0 ? float(body) * tintOrder.x + tintOrder.y : float(body * 0x9e3779b9u) / 4294967296.0;
  if (colouring < 2) light = palette(colouring == 0 ? tint : shade);
  else if (colouring == 2) light = colour * (0.9 + 0.25 * cos(6.2832 * tint));
  else light = heat(shade);
  light *= brightness;

  size = max(min(diameter * (radius > 0.0 ? radius : ownRadius), largest), smallest);
  vec2 centre = place * toClip.xy + toClip.zw;
  // At the edge of the grid, it may be any distance away.
  float depth = min(place.x, place.y) > 0.0 && max(place.x, place.y) < 1.0 ? 0.0 : 2.0;
#ifdef QUADS
  corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  gl_Position = vec4(centre + corner * size * 0.5 * pixel, depth, 1.0);
#else
  gl_PointSize = size;
  gl_Position = vec4(centre, depth, 1.0);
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
${SHOWN}
void main() {
#ifndef QUADS
  vec2 corner = gl_PointCoord * 2.0 - 1.0;
#endif
  float r = length(corner);
  float inside = clamp((1.0 - r) * size * 0.5 + 0.25, 0.0, 1.0);
  float cover = style == 0 ? max(1.0 - r * r, 0.0)
    : style == 1 ? inside * (1.0 - 0.45 * r * r)
    : inside * clamp(2.0 - (1.0 - r) * size * 0.5, 0.0, 1.0);
  result = shown(light * cover);
}`;
