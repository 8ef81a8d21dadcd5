// Loads the user's module for `check`, whether it is JavaScript, TypeScript or TSX.
import { statSync } from "node:fs";
import { basename, dirname, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { CheckOptions, Subject } from "../../web/check.ts";
import { listUserPlaces } from "../../web/diagnose/function/locate.ts";
import { OPTION_NAMES } from "../../web/diagnose/function/options.ts";
import { describePageGlobal } from "../../web/diagnose/function/subject.ts";
import { getMessage, InputError } from "../../web/util/text/index.ts";
import { withFileErrors } from "./files.ts";

type SubjectModule = Partial<Subject> & { default?: Subject; options?: CheckOptions };

/** A stand-in JSX runtime lets a module with components load without React. Nothing is ever rendered. */
const JSX_RUNTIME = "timestep-lab-jsx";
const createElement = (type: unknown, props: unknown): unknown => ({ type, props });
const JSX_MODULES = {
  [`${JSX_RUNTIME}/jsx-runtime`]: { jsx: createElement, jsxs: createElement, Fragment: "Fragment" },
  [JSX_RUNTIME]: { createElement },
};

/** Where an error was thrown in the user's own files, as " (game.ts:12)", or "" if the stack does not say. */
export function formatErrorLocation(error: unknown): string {
  const { stack = "" } = Object(error);
  const ourFolder = dirname(fileURLToPath(import.meta.url));
  const place = listUserPlaces(stack).find(({ path }) => !path.startsWith(ourFolder));
  return place ? ` (${relative(".", place.path)}:${place.line})` : "";
}

/**
 * The path aliases of the tsconfigs that the nearest tsconfig references. jiti reads only the nearest one's
 * own aliases, but Vite's templates keep them in tsconfig.app.json.
 */
async function findReferencedAliases(file: string): Promise<Record<string, string>> {
  const { createPathsMatcher, getTsconfig } = await import("get-tsconfig");
  const nearest = getTsconfig(dirname(file));
  if (!nearest) return {};
  const dropWildcard = (pattern: string): string => pattern.replace(/\/\*$/, "");
  const aliases: Record<string, string> = {};
  for (const reference of nearest.config.references ?? []) {
    const path = resolve(dirname(nearest.path), reference.path);
    const tsconfig = path.endsWith(".json") ? getTsconfig(dirname(path), basename(path)) : getTsconfig(path);
    if (!tsconfig) continue;
    const resolveAlias = createPathsMatcher(tsconfig);
    for (const pattern of Object.keys(tsconfig.config.compilerOptions?.paths ?? {}))
      aliases[dropWildcard(pattern)] = dropWildcard(resolveAlias?.(pattern)[0] ?? pattern);
  }
  return aliases;
}

/** It uses jiti, because Node 20 cannot import TypeScript by itself. */
async function importModule(path: string): Promise<SubjectModule> {
  const { createJiti } = await import("jiti");
  const file = resolve(path);
  try {
    const loader = createJiti(file, {
      fsCache: false,
      tsconfigPaths: true,
      alias: await findReferencedAliases(file),
      jsx: { runtime: "automatic", importSource: JSX_RUNTIME },
      virtualModules: JSX_MODULES,
    });
    return await loader.import(file);
  } catch (error) {
    const message = getMessage(error).replace(/\n\s+at .*|\nRequire stack:[\s\S]*/g, "");
    throw new InputError(
      `${path} could not be loaded: ${message}${formatErrorLocation(error)}.${describePageGlobal(message)}`,
    );
  }
}

/**
 * The module's `options` export. jiti, like CommonJS, also presents a default export's properties as
 * exports, so a game's own `options` property must be told apart from options for the check.
 */
function findCheckOptions(module: SubjectModule): CheckOptions | undefined {
  const { options } = module;
  const isSubjectProperty = module.default && options === (module.default as SubjectModule).options;
  if (!isSubjectProperty) return options;
  const hasOnlyKnownKeys = Object.keys(Object(options)).every((key) => OPTION_NAMES.includes(key));
  return Object.hasOwn(module, "options") && hasOnlyKnownKeys ? options : undefined;
}

/** The subject is the module's default export or, if it has none, its named exports. */
export async function loadSubject(path: string): Promise<{ subject: Subject; options?: CheckOptions }> {
  withFileErrors(path, () => statSync(path));
  const module = await importModule(path);
  const subject = module.default ?? module;
  if (!("update" in Object(subject)))
    throw new InputError(
      `${path} exports no update function. Its default export must be { init, update, read?, input? }.`,
    );
  return { subject: subject as Subject, options: findCheckOptions(module) };
}
