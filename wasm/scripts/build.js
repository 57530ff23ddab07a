// Fills dist/ from the TypeScript, the system's time zones and the built modules.
//
//   node scripts/build.js FOLDER-OF-MODULES
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { packZones } from "./pack-zones.js";

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
for (const name of ["cloche.wasm", "unicode.wasm"])
  copyFileSync(`${process.argv[2]}/${name}`, `dist/${name}`);
copyFileSync("../LICENSE", "dist/LICENSE");
writeFileSync("dist/zones.bin", packZones("/usr/share/zoneinfo"));
// One file loads several times sooner than twenty.
await build({
  entryPoints: ["src/index.ts"],
  outdir: "dist",
  bundle: true,
  format: "esm",
  target: "es2022",
});
execFileSync("node_modules/.bin/tsc", { stdio: "inherit" });
