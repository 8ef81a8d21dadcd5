import { statSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { CheckOptions, Subject } from "../../web/check.ts";
import { OPTION_NAMES } from "../../web/diagnose/function/runs/setup.ts";
import { pageHint } from "../../web/diagnose/function/subject.ts";
import { getMessage, InputError } from "../../web/util/text/index.ts";
import { withFileErrors } from "./files.ts";

type Module = Partial<Subject> & { default?: Subject; options?: CheckOptions };

/** Nothing is drawn, so an element is only its description. */
const element = (type: unknown, props: unknown): unknown => ({ type, props });
const JSX = {
  "timestep-lab-jsx/jsx-runtime": { jsx: element, jsxs: element, Fragment: "Fragment" },
  "timestep-lab-jsx": { createElement: element },
};

/** The first place in an error's stack that is in the user's own files, as ` (game.ts:12)`. */
export function placeOf(error: unknown): string {
  const { stack = "" } = Object(error);
  const places = [
    ...String(stack).matchAll(/^\s+at (?:async )?(?:.*?\()?(?:file:\/\/)?(.+?):(\d+):\d+\)?$/gm),
  ];
  const ours = dirname(fileURLToPath(import.meta.url));
  const [, file, line] =
    places.find(([, path]) => !/^node:|node_modules/.test(path) && !path.startsWith(ours)) ?? [];
  return file ? ` (${relative(".", decodeURI(file))}:${line})` : "";
}

/** The loader follows the nearest tsconfig's paths. Vite's templates keep them in one that it only refers to. */
async function referredAliases(file: string): Promise<Record<string, string>> {
  const { createPathsMatcher, getTsconfig } = await import("get-tsconfig");
  const { path: nearest = "", config } = getTsconfig(dirname(file)) ?? {};
  const aliases = (config?.references ?? []).flatMap(({ path }) => {
    const to = resolve(dirname(nearest), path);
    const referred = to.endsWith(".json") ? getTsconfig(dirname(to), basename(to)) : getTsconfig(to);
    const match = referred && createPathsMatcher(referred);
    return Object.keys(referred?.config.compilerOptions?.paths ?? {}).map((pattern) =>
      [pattern, match?.(pattern)[0] ?? pattern].map((each) => each.replace(/\/\*$/, "")),
    );
  });
  return Object.fromEntries(aliases);
}

/** A module's subject, and any options that it exports beside that. */
export async function loadSubject(path: string): Promise<{ subject: Subject; options?: CheckOptions }> {
  withFileErrors(path, () => statSync(path));
  // Node 20 cannot import TypeScript by itself.
  const { createJiti } = await import("jiti");
  let module: Module;
  try {
    const jsx = { runtime: "automatic", importSource: "timestep-lab-jsx" } as const;
    module = await createJiti(resolve(path), {
      fsCache: false,
      tsconfigPaths: true,
      alias: await referredAliases(resolve(path)),
      jsx,
      virtualModules: JSX,
    }).import(resolve(path));
  } catch (error) {
    const message = getMessage(error).replace(/\n\s+at .*|\nRequire stack:[\s\S]*/g, "");
    throw new InputError(`${path} could not be loaded: ${message}${placeOf(error)}.${pageHint(message)}`);
  }
  const subject = module.default ?? module;
  if (!("update" in Object(subject)))
    throw new InputError(`${path}: its default export must be a subject, { init, update, read?, input? }.`);
  // The loader shows a default export's fields as if they were exports, and in CommonJS they are.
  const { options } = module;
  const isSubjects =
    options === (subject as Module).options &&
    (!Object.hasOwn(module, "options") ||
      Object.keys(Object(options)).some((key) => !OPTION_NAMES.includes(key)));
  return { subject: subject as Subject, options: isSubjects && module.default ? undefined : options };
}
