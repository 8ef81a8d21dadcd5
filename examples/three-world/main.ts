// Timestep Lab simulates the bodies and three.js draws them. The geometry's attributes are the world's own
// arrays, so nothing is copied before the upload to the GPU.
import * as THREE from "three";
import { createWorld } from "timestep-lab";
import { startLoop } from "timestep-lab/time";

const world = await createWorld({ scene: "orbits", bodies: 100_000 });
const attributes = Object.entries(world.view()).map(
  ([name, array]) => [name, new THREE.BufferAttribute(array, 1).setUsage(THREE.DynamicDrawUsage)] as const,
);
const geometry = new THREE.BufferGeometry();
for (const [name, attribute] of attributes) geometry.setAttribute(name, attribute);
geometry.setDrawRange(0, world.view().x.length);

/** How far the drawn moment is behind the latest step. */
const rewindSeconds = { value: 0 };
const material = new THREE.ShaderMaterial({
  uniforms: { rewindSeconds },
  vertexShader: `
    attribute float x, y, vx, vy;
    uniform float rewindSeconds;
    varying vec3 light;
    void main() {
      vec2 velocity = vec2(vx, vy);
      light = 0.3 * mix(vec3(0.1, 0.4, 1.0), vec3(1.0, 0.6, 0.2), smoothstep(1.8, 4.0, length(velocity)));
      gl_Position = projectionMatrix * modelViewMatrix * vec4(vec2(x, y) - velocity * rewindSeconds, 0.0, 1.0);
      gl_PointSize = 2.0;
    }`,
  fragmentShader: "varying vec3 light; void main() { gl_FragColor = vec4(light, 1.0); }",
  blending: THREE.AdditiveBlending,
  depthTest: false,
});
const points = new THREE.Points(geometry, material);
// With no `position` attribute, three.js cannot compute the bounds that frustum culling needs.
points.frustumCulled = false;

const renderer = new THREE.WebGLRenderer();
renderer.setClearColor(0x070910);
document.body.append(renderer.domElement);
const camera = new THREE.PerspectiveCamera(45);
camera.position.set(0, -13, 9);
camera.lookAt(0, -1, 0);

function resize(): void {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", resize);
resize();

const raycaster = new THREE.Raycaster();
const orbitPlane = new THREE.Plane(new THREE.Vector3(0, 0, 1));

/** Attracts the bodies to the pointer while a button is held. */
function onPointer({ clientX, clientY, buttons }: PointerEvent): void {
  raycaster.setFromCamera(
    new THREE.Vector2((2 * clientX) / innerWidth - 1, 1 - (2 * clientY) / innerHeight),
    camera,
  );
  const target = raycaster.ray.intersectPlane(orbitPlane, new THREE.Vector3());
  if (target && buttons) world.point("attract", target.x, target.y);
  else world.point("none");
}
for (const type of ["pointerdown", "pointermove", "pointerup"] as const) addEventListener(type, onPointer);

startLoop({
  update: (dt) => world.step(dt),
  render(alpha, { stepSize }) {
    // Moving each body back along its velocity interpolates between steps without storing previous positions.
    rewindSeconds.value = (1 - alpha) * stepSize;
    for (const [, attribute] of attributes) attribute.needsUpdate = true;
    renderer.render(points, camera);
  },
});
