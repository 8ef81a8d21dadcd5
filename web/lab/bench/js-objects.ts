// How most people write it: an array of objects, and the formula as it reads.
import { Ease, Gravity, Motion, Shape, Staged } from "../../../assembly/slots.ts";
import type { Bodies } from "../../sim/bodies.ts";
import { launch, type PlainJsMaker } from "./plain-js.ts";

function particlesOf({
  count,
  floats,
  x,
  y,
  vx,
  vy,
}: Bodies): { x: number; y: number; vx: number; vy: number }[] {
  return Array.from({ length: count }, (_, i) => ({
    x: floats[x + i],
    y: floats[y + i],
    vx: floats[vx + i],
    vy: floats[vy + i],
  }));
}

const swarm: PlainJsMaker = ({ count, floats, ints, x, y }, original) => {
  const followers = Array.from({ length: count }, (_, i) => ({
    x: floats[x + i],
    y: floats[y + i],
    sx: 0.5,
    sy: 0.5,
    sz: 0.5,
  }));
  return {
    position: (i) => [followers[i].x, followers[i].y],
    loops: {
      shape(pass, from, to) {
        original("shape")(pass, from, to);
        for (let i = from; i < to; i++) {
          followers[i].sx = floats[ints[pass + Shape.X] + i];
          followers[i].sy = floats[ints[pass + Shape.Y] + i];
          followers[i].sz = floats[ints[pass + Shape.Z] + i];
        }
      },
      ease(pass, from, to) {
        const m = pass + Ease.Matrix;
        const keep = floats[pass + Ease.Keep];
        for (let i = from; i < to; i++) {
          const p = followers[i];
          p.x = keep * p.x + floats[m] * p.sx + floats[m + 1] * p.sy + floats[m + 3];
          p.y =
            keep * p.y + floats[m + 4] * p.sx + floats[m + 5] * p.sy + floats[m + 6] * p.sz + floats[m + 7];
        }
      },
    },
  };
};

const fountain: PlainJsMaker = (bodies) => {
  const { floats, ints } = bodies;
  const drops = particlesOf(bodies);
  const born = new Float64Array(4);
  return {
    position: (i) => [drops[i].x, drops[i].y],
    loops: {
      emit(pass, from, to) {
        for (let i = from; i < to; i++) {
          launch(floats, ints, pass, i, born);
          drops[i].x = born[0];
          drops[i].y = born[1];
          drops[i].vx = born[2];
          drops[i].vy = born[3];
        }
      },
      fly(pass, from, to) {
        const dt = floats[pass + Motion.Dt];
        const drag = -floats[pass + Motion.Slowing];
        const gravity = floats[pass + Motion.Strength];
        const rebound = floats[pass + Motion.Rebound];
        for (let i = from; i < to; i++) {
          const p = drops[i];
          p.vx -= drag * p.vx * dt;
          p.vy += (gravity - drag * p.vy) * dt;
          p.x += p.vx * dt;
          p.y += p.vy * dt;
          if (p.y < 0) {
            p.y *= rebound;
            p.vy *= rebound;
          }
        }
      },
    },
  };
};

const galaxy: PlainJsMaker = (bodies) => {
  const { floats, ints } = bodies;
  const stars = particlesOf(bodies);
  const asked = { mass: 0, softening: 0 };
  return {
    position: (i) => [stars[i].x, stars[i].y],
    loops: {
      attract(pass) {
        asked.mass = floats[pass + Gravity.Mass];
        asked.softening = floats[pass + Gravity.SofteningSquared];
      },
      total() {},
      interact(pass, from) {
        if (ints[pass + Staged.Wanted] >= 0 || from > 0) return;
        const dt = floats[pass + Motion.Dt];
        for (const a of stars) {
          for (const b of stars) {
            const dx = b.x - a.x;
            const dy = b.y - a.y;
            const squared = dx * dx + dy * dy + asked.softening;
            const pull = asked.mass / (squared * Math.sqrt(squared));
            a.vx += dx * pull * dt;
            a.vy += dy * pull * dt;
          }
        }
        for (const star of stars) {
          star.x += star.vx * dt;
          star.y += star.vy * dt;
        }
      },
    },
  };
};

export const JS_OBJECTS: Record<string, PlainJsMaker> = { swarm, fountain, galaxy };
