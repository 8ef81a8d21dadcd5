import type { Scene } from "../../sim/index.ts";
import { POSITION } from "../comparison/index.ts";

/** What a spread is a fraction of, such as "the scene's size". */
export function describeScale({ explanation: { aggregate } }: Scene, measure: string): string {
  if (measure === POSITION) return "the scene's size";
  return measure === aggregate?.name ? `${aggregate.scale} ${aggregate.unit}` : "its typical change";
}

/** What follows "the lanes differ", such as "by 4% of the scene's size" or "in b.radius by 79% of its typical change". */
export function describeDifference(scene: Scene, measure: string, amount: string): string {
  const subject = measure === scene.explanation.aggregate?.name ? `mean ${measure}` : measure;
  return `${measure === POSITION ? "" : `in ${subject} `}by ${amount} of ${describeScale(scene, measure)}`;
}
