// Puts the site together. Usage: node web/build.js WASM_BUILD OUTPUT
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "vite";

const root = fileURLToPath(new URL(".", import.meta.url));
const [wasm, outDir] = process.argv.slice(2).map((path) => resolve(path));
const variants = ["threads", "slices"];
const built = (name) => readFileSync(join(wasm, "bin", name));
const digest = (parts) =>
  parts
    .reduce((hash, part) => hash.update(part), createHash("sha256"))
    .digest("hex")
    .slice(0, 12);

// Not every host compresses WebAssembly, so it ships compressed, under an ending that no host knows.
// libdeflate's best is 4% smaller than zlib's.
const packed = variants.map((variant) =>
  execFileSync("libdeflate-gzip", ["-12"], {
    input: built(`${variant}.wasm`),
    maxBuffer: Infinity,
  }),
);
const folder = `engine-${digest([...packed, ...variants.map((variant) => built(`${variant}.js`))])}`;
const bytes = Object.fromEntries(variants.map((variant, i) => [variant, packed[i].length]));
const common = { root, configFile: false, logLevel: "warn", base: "./" };
await build({
  ...common,
  define: { ENGINE: JSON.stringify({ folder, bytes }) },
  worker: { format: "es" },
  build: { outDir, emptyOutDir: true, modulePreload: false, assetsInlineLimit: 0 },
});
variants.forEach((variant, i) => {
  cpSync(join(wasm, "bin", `${variant}.js`), join(outDir, folder, `${variant}.js`));
  writeFileSync(join(outDir, folder, `${variant}.wasmz`), packed[i]);
});
// The letters that the game draws, which are a seventh of the file.
execFileSync("hb-subset", [
  "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf",
  "--unicodes=20-52f",
  "--no-hinting",
  "--drop-tables+=GSUB,GDEF,MATH",
  "--name-IDs=*",
  `--output-file=${join(outDir, "font.ttf")}`,
]);

const others = join(wasm, "dependencies/prefix/licenses");
const licenses = [
  ["Karst", join(root, "../LICENSE")],
  ["DejaVu", "/usr/share/doc/fonts-dejavu-core/copyright"],
  ["Emscripten", join(wasm, "emscripten-license.txt")],
  ...readdirSync(others).map((name) => [name.replace(/\.txt$/, ""), join(others, name)]),
];
writeFileSync(
  join(outDir, "licenses.txt"),
  `\ufeff${licenses.map(([name, path]) => `==== ${name}\n\n${readFileSync(path)}`).join("\n\n")}`,
);

const files = readdirSync(outDir, { recursive: true })
  .filter((name) => statSync(join(outDir, name)).isFile())
  .sort();
const site = {
  version: digest(files.map((name) => readFileSync(join(outDir, name)))),
  files: files.map((name) => (name === "index.html" ? "./" : name)),
};
await build({
  ...common,
  publicDir: false,
  define: { SITE: JSON.stringify(site) },
  build: {
    outDir,
    emptyOutDir: false,
    lib: {
      entry: "offline/service-worker.ts",
      formats: ["iife"],
      name: "karst",
      fileName: () => "service-worker.js",
    },
  },
});
