// The shaders that draw bodies as point sprites or, with QUADS defined, as instanced quads. Quads are for sizes
// beyond the driver's limit on points.
import { PICKER } from "../sim/index.ts";
import { DISPLAY_GAMMA, OUTPUT_GLSL } from "./draw-params.ts";

/** The location of each vertex attribute. */
export enum Attribute {
  Position,
  PreviousPosition,
  Shade,
  Radius,
  Rgb,
  Transparency,
  Hidden,
  Count,
}

export enum ColourMode {
  /** A palette colour that is chosen by the body's index. */
  PaletteByIndex,
  /** A palette colour that is chosen by the body's own tint, which is in its shade. */
  PaletteByShade,
  /** One colour for all bodies, with a slight variation in brightness. */
  Single,
  /** A heat map of the body's shade, which holds its speed or its error. */
  HeatMap,
}

export enum BodyShape {
  /** A soft spot of light. */
  Glow,
  Disc,
  Ring,
}

export const BODY_VERTEX = `
// Each coordinate runs from 0 to 1 across the packing grid.
layout(location = ${Attribute.Position}) in vec2 position;
layout(location = ${Attribute.PreviousPosition}) in vec2 previousPosition;
layout(location = ${Attribute.Shade}) in float shade;
layout(location = ${Attribute.Radius}) in float bodyRadius;
layout(location = ${Attribute.Rgb}) in float rgb;
layout(location = ${Attribute.Transparency}) in float transparency;
layout(location = ${Attribute.Hidden}) in float hidden;

uniform vec4 toClip;             // The scale (xy) and offset (zw) from the packing grid to clip space.
uniform float alpha;             // How far to interpolate from previousPosition to position.
uniform vec2 pixelSize;          // One pixel, in clip space.
uniform float diameterPerRadius; // The diameter in pixels of a body whose radius is 1.
uniform float sharedRadius;      // The radius of every body, or 0 if each has its own.
uniform float minDiameter;       // In pixels.
uniform float maxDiameter;       // In pixels.
uniform int strideLog2;          // One body in 2^strideLog2 is drawn.
uniform float tintPerBody;       // The step along the palette between bodies, or 0 to scatter their colours.
uniform float tintShift;         // The first body's position on the palette.
uniform int colourMode;
uniform vec3 colour;
uniform float brightness;

out vec3 light;
out float diameter;
#ifdef QUADS
out vec2 corner;
#endif

// The palette is a cycle of five colours, which repeats each time t increases by 1.
vec3 samplePalette(float t) {
  const vec3 stops[5] = vec3[](
    vec3(0.06, 0.42, 1.0), vec3(0.05, 0.85, 0.8), vec3(1.0, 0.62, 0.16), vec3(1.0, 0.16, 0.42), vec3(0.42, 0.2, 1.0));
  float stop = fract(t) * 5.0;
  return mix(stops[int(stop) % 5], stops[(int(stop) + 1) % 5], smoothstep(0.0, 1.0, fract(stop)));
}

// The heat map gets steadily lighter, so that it can be read without colour vision.
vec3 sampleHeatMap(float t) {
  const vec3 blue = vec3(0.08, 0.2, 0.85);
  const vec3 red = vec3(1.0, 0.22, 0.38);
  const vec3 yellow = vec3(1.3, 1.1, 0.35);
  t = clamp(t, 0.0, 1.0) * 2.0;
  return t < 1.0 ? mix(blue, red, t) : mix(red, yellow, t - 1.0);
}

// A body outside the grid was clamped to its edge.
bool isInGrid(vec2 point) {
  return min(point.x, point.y) > 0.0 && max(point.x, point.y) < 1.0;
}

void main() {
#ifdef QUADS
  uint point = uint(gl_InstanceID);
#else
  uint point = uint(gl_VertexID);
#endif
  // This must match getBodyIndex. The shift is done in two parts, because a shift by 32 is undefined.
  uint body = (point << strideLog2) + ((point * ${PICKER}u) >> 16 >> (16 - strideLog2));
  // Steps of the golden ratio spread any run of bodies evenly over the palette.
  float tint = tintPerBody > 0.0 ? float(body) * tintPerBody + tintShift : float(body * 0x9e3779b9u) / 4294967296.0;
  if (colourMode == ${ColourMode.HeatMap}) light = sampleHeatMap(shade);
  else if (colourMode == ${ColourMode.Single}) light = colour * (0.9 + 0.25 * cos(6.2832 * tint));
  else if (rgb > 0.0) light = pow(vec3(uvec3(rgb - 1.0) >> uvec3(16, 8, 0) & 255u) / 255.0, vec3(${DISPLAY_GAMMA}));
  else light = samplePalette(colourMode == ${ColourMode.PaletteByIndex} ? tint : shade);
  // A NaN would spread through the bloom.
  light *= transparency <= 1.0 ? brightness * (1.0 - transparency) : 0.0;

  float radius = sharedRadius > 0.0 ? sharedRadius : bodyRadius;
  diameter = max(min(diameterPerRadius * radius, maxDiameter), minDiameter);
  vec2 centre = (isInGrid(previousPosition) ? mix(previousPosition, position, alpha) : position) * toClip.xy + toClip.zw;
  // A depth of 2 is beyond the far plane, which hides the body.
  float depth = isInGrid(position) && hidden == 0.0 ? 0.0 : 2.0;
#ifdef QUADS
  corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
  gl_Position = vec4(centre + corner * diameter * 0.5 * pixelSize, depth, 1.0);
#else
  gl_PointSize = diameter;
  gl_Position = vec4(centre, depth, 1.0);
#endif
}`;

export const BODY_FRAGMENT = `
uniform int shape;
in vec3 light;
in float diameter;
#ifdef QUADS
in vec2 corner;
#endif
out vec4 fragColour;
${OUTPUT_GLSL}
void main() {
#ifndef QUADS
  vec2 corner = gl_PointCoord * 2.0 - 1.0;
#endif
  // r is 0 at the body's centre and 1 at its edge.
  float r = length(corner);
  float pixelsInside = (1.0 - r) * diameter * 0.5;
  float coverage = clamp(pixelsInside + 0.25, 0.0, 1.0);
  float intensity;
  if (shape == ${BodyShape.Glow}) intensity = max(1.0 - r * r, 0.0);
  else if (shape == ${BodyShape.Disc}) intensity = coverage * (1.0 - 0.45 * r * r);
  else intensity = coverage * clamp(2.0 - pixelsInside, 0.0, 1.0);
  fragColour = encodeOutput(light * intensity);
}`;
