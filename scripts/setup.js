// Installs the dependencies when they are missing or the lock file has changed.
import { execSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const root = new URL("..", import.meta.url);
const stamp = new URL("node_modules/.installed-lock", root);
const lock = readFileSync(new URL("package-lock.json", root), "utf8");

if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== lock) {
  console.error("Installing dependencies…");
  // No dependency needs an install script, and ours would build the whole package.
  execSync("npm install --include=dev --ignore-scripts --no-save --no-audit --no-fund", {
    cwd: root,
    stdio: ["ignore", 2, 2],
  });
  writeFileSync(stamp, lock);
}
