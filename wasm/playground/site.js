// Builds the static site in site/. With a port, it then serves it on loopback.
//
//   node site.js [PORT]
import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { context } from "esbuild";

const here = import.meta.dirname;

export async function build() {
  const [outdir, dist] = [join(here, "site"), join(here, "../dist")];
  rmSync(outdir, { recursive: true, force: true });
  cpSync(join(here, "public"), outdir, { recursive: true });
  for (const name of readdirSync(dist).filter((each) => /\.(wasm|bin)$/.test(each))) {
    cpSync(join(dist, name), join(outdir, name));
  }
  const bundler = await context({
    absWorkingDir: here,
    entryPoints: ["src/page.ts", "src/worker.ts"],
    alias: { cloche: join(dist, "index.js") },
    loader: { ".py": "text" },
    outdir,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
  });
  await bundler.rebuild();
  return {
    async serve(port) {
      const server = await bundler.serve({ servedir: outdir, host: "127.0.0.1", port });
      return `http://127.0.0.1:${server.port}/`;
    },
    close: () => bundler.dispose(),
  };
}

if (process.argv[1] === import.meta.filename) {
  const site = await build();
  if (process.argv[2] === undefined) await site.close();
  else console.log(`The playground is at ${await site.serve(Number(process.argv[2]))}`);
}
