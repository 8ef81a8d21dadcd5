import { fourEngines, longFrame } from "./hitch-lessons.ts";
import { integrators } from "./integrator-lesson.ts";
import type { Lesson } from "./lesson.ts";
import { LOOP_LESSONS } from "./loop-lessons.ts";
import { MATTER_LESSONS } from "./matter-lessons.ts";
import { UPDATE_LESSONS } from "./update-lessons.ts";

export const LESSONS: readonly Lesson[] = [
  ...UPDATE_LESSONS,
  longFrame,
  ...LOOP_LESSONS,
  integrators,
  fourEngines,
  ...MATTER_LESSONS,
];
