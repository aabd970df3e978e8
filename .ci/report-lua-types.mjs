// Prints the diagnostics of a lua-language-server report, except those of the files that predate the check.
import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";

const uncheckedPaths = new Set(readFileSync(".ci/unchecked-lua.txt", "utf8").split("\n"));
/** @type {Record<string, {range: {start: {line: number}}, message: string}[]>} */
const report = JSON.parse(readFileSync(process.argv[2], "utf8"));
for (const [url, diagnostics] of Object.entries(report)) {
  const path = relative(".", fileURLToPath(url));
  for (const { range, message } of uncheckedPaths.has(path) ? [] : diagnostics) {
    console.error(`${path}:${range.start.line + 1}: ${message}`);
    process.exitCode = 1;
  }
}
