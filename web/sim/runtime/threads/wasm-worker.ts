import { instantiate } from "../routines.ts";
import { serve } from "./worker.ts";

serve(({ module, memory }) => instantiate(module as WebAssembly.Module, memory));
