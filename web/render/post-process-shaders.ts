/** Draws one triangle that covers the whole target. It needs no vertex buffer. */
export const FULLSCREEN_VERTEX = `
out vec2 uv;
void main() {
  uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
  gl_Position = vec4(uv * 2.0 - 1.0, 0.0, 1.0);
}`;

/** A five-tap blur in one direction. With a `tapOffset` of zero, it copies the image. */
export const BLUR_FRAGMENT = `
uniform sampler2D image;
uniform vec2 tapOffset;
in vec2 uv;
out vec4 fragColour;

// Without this limit, so few taps would give a very bright spot a square halo.
const float MAX_LIGHT = 5.0;

vec4 sampleClamped(vec2 position) {
  return min(texture(image, position), MAX_LIGHT);
}

void main() {
  fragColour = 0.28 * sampleClamped(uv)
    + 0.24 * (sampleClamped(uv + tapOffset) + sampleClamped(uv - tapOffset))
    + 0.12 * (sampleClamped(uv + 2.0 * tapOffset) + sampleClamped(uv - 2.0 * tapOffset));
}`;

/** Adds the bloom and the trails to the image, tone-maps the sum, and draws it over the background. */
export const COMPOSITE_FRAGMENT = `
uniform sampler2D image;
uniform sampler2D bloom;
uniform sampler2D trails;
uniform float bloomStrength;
uniform float trailStrength;
in vec2 uv;
out vec4 fragColour;

// Bloom fades out below this sum of its channels, because it is too coarse to look round on a lone body.
const float BLOOM_THRESHOLD = 0.35;
// This fraction of each channel spills into all three, so that very bright light turns white.
const float CHANNEL_SPILL = 0.02;
const vec3 BACKGROUND_CENTRE = vec3(0.043, 0.055, 0.094);
const vec3 BACKGROUND_CORNER = vec3(0.02, 0.024, 0.043);

void main() {
  vec3 glow = texture(bloom, uv).rgb;
  vec3 light = texture(image, uv).rgb + bloomStrength * glow * smoothstep(0.0, BLOOM_THRESHOLD, glow.r + glow.g + glow.b);
  if (trailStrength > 0.0) light += trailStrength * texture(trails, uv).rgb;
  light += CHANNEL_SPILL * (light.r + light.g + light.b);
  vec3 toneMapped = sqrt(1.0 - exp(-light));
  float vignette = min(dot(uv - 0.5, uv - 0.5) * 3.0, 1.0);
  vec3 background = mix(BACKGROUND_CENTRE, BACKGROUND_CORNER, vignette);
  fragColour = vec4(background + toneMapped * (1.0 - background), 1.0);
}`;
