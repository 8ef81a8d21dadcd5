import { instantiate } from "../routines.ts";
import { serve } from "./worker.ts";

serve(({ module, memory }) => instantiate(module as object, memory));
