import { createRequire } from "node:module";

// `.ci/lint` installs the packages there, so that the repository needs no package.json.
const require = createRequire(new URL("../target/eslint/", import.meta.url));

export default [
  require("@eslint/js").configs.recommended,
  // These files predate the check.
  { ignores: ["src/report/page/page.js", "tests/it/page/{back,drive,layout,person}.js", "tests/it/webgl/compile.js"] },
  { files: [".ci/*.mjs"], languageOptions: { globals: require("globals").node } },
  { files: ["tests/it/page/*.js"], languageOptions: { sourceType: "script", globals: require("globals").browser } },
];
