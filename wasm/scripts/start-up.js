// The module's size, and the time from import to first result beside Pyodide's, in fresh processes.
//
//   node scripts/start-up.js [ROUNDS]
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

const root = new URL("..", import.meta.url);
const ROUNDS = Number(process.argv[2] ?? 7);
const CODE = JSON.stringify("sum(n * n for n in range(10))");
const RUNNERS = {
  cloche: `(await (await import("cloche")).run(${CODE})).value`,
  Pyodide: `(await (await import("pyodide")).loadPyodide()).runPython(${CODE})`,
};

function measure(expression) {
  const program = `const [start, usage] = [performance.now(), process.cpuUsage()];
    if (${expression} !== 285) throw new Error("wrong result");
    const [wall, { user, system }] = [performance.now() - start, process.cpuUsage(usage)];
    console.log(JSON.stringify({ wall, CPU: (user + system) / 1000 }));`;
  return JSON.parse(
    execFileSync(process.execPath, ["--input-type=module", "-e", program], { cwd: root }),
  );
}

for (const name of ["cloche.wasm", "index.js", "zones.bin", "unicode.wasm"]) {
  const bytes = readFileSync(new URL(`dist/${name}`, root));
  const [plain, packed] = [bytes, gzipSync(bytes)].map(({ length }) => Math.round(length / 1000));
  console.log(`${name}: ${plain} kB, ${packed} kB gzipped`);
}
const rounds = Array.from({ length: ROUNDS }, () => Object.values(RUNNERS).map(measure));
for (const clock of ["wall", "CPU"]) {
  const [ours, theirs] = [0, 1].map(
    (runner) => rounds.map((round) => round[runner][clock]).sort((a, b) => a - b)[ROUNDS >> 1],
  );
  const times = `cloche ${ours.toFixed(1)} ms, Pyodide ${theirs.toFixed(0)} ms`;
  console.log(`median ${clock} time: ${times}, ${(theirs / ours).toFixed(1)} times`);
}
