// Fills in the values that the host passes to a user's code. `Input` names their indices.
import { Input, type Program } from "../../compiler/index.ts";
import {
  findEventIndex,
  forEachPress,
  type InputEvent,
  type Params,
  type StepSlice,
} from "../../world/index.ts";

export function createInputs({ sliders }: Program, count: number): Float64Array {
  const inputs = new Float64Array(Input.FirstSlider + sliders.length);
  inputs[Input.Count] = count;
  return inputs;
}

export function writeSliders({ sliders }: Program, params: Params, inputs: Float64Array): void {
  for (let i = 0; i < sliders.length; i++)
    inputs[Input.FirstSlider + i] = (params[sliders[i].name] as number) ?? sliders[i].defaultValue;
}

export function clearPointer(inputs: Float64Array): void {
  inputs.fill(0, Input.PointerX, Input.PointerDown + 1);
}

/** The pointer counts as down if it is pressed at any time during the step, so a long step does not miss a short tap. */
export function writePointer(
  events: readonly InputEvent[],
  { inputFrom, inputTo }: StepSlice,
  inputs: Float64Array,
): void {
  let event: InputEvent | undefined = events[findEventIndex(events, inputFrom)];
  forEachPress(events, inputFrom, inputTo, (press) => {
    event = press;
  });
  const [, tool = "none", x = 0, y = 0, vx = 0, vy = 0] = event ?? [];
  inputs.set([x, y, vx, vy, Number(tool !== "none")], Input.PointerX);
}
