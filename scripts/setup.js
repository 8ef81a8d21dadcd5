// Installs the dependencies if they are missing, or if the lock file has changed since they were installed.
import { execSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";

const root = new URL("..", import.meta.url);
/** A copy of the lock file as it was at the last install. */
const installedLockPath = new URL("node_modules/.installed-lock", root);
const currentLock = readFileSync(new URL("package-lock.json", root), "utf8");

if (!existsSync(installedLockPath) || readFileSync(installedLockPath, "utf8") !== currentLock) {
  console.error("Installing dependencies…");
  // No dependency needs an install script, and our own `prepare` script would build the whole package.
  execSync("npm install --include=dev --ignore-scripts --no-save --no-audit --no-fund", {
    cwd: root,
    // npm's output goes to standard error, so that it does not mix with that of the command that follows.
    stdio: ["ignore", process.stderr.fd, process.stderr.fd],
  });
  writeFileSync(installedLockPath, currentLock);
}
