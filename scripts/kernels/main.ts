// `npm run kernels` generates the host's bindings, so that the type checker can run without a full build.
import { writeHostBindings } from "./plugin.ts";

await writeHostBindings(process.cwd());
