// npm run kernels: makes the host's bindings, for a type check with no build before it.
import { writeHostBindings } from "./plugin.ts";

await writeHostBindings(process.cwd());
