import bind from "virtual:kernels/js";
import { routinesOf } from "../routines.ts";
import { serve } from "./worker.ts";

serve(({ memory }) => routinesOf(bind(memory.buffer), memory));
