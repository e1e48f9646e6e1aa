// Bundles the front end. The output is committed, so the same sources must give the same bytes.
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
const { values } = parseArgs({ options: { outdir: { type: "string" } } });
const outdir = resolve(values.outdir ?? join(root, "annotator/static/dialoom"));

const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: [
    { in: "frontend/src/editor/main.tsx", out: "editor" },
    { in: "frontend/src/site/main.ts", out: "site" },
    { in: "frontend/styles/site.css", out: "site" },
  ],
  outdir,
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: ["chrome123", "firefox125", "safari17.5"],
  // A hash of the content: after an upgrade no browser can pair a new entry with an old chunk.
  chunkNames: "[name]-[hash]",
  legalComments: "none",
  write: false,
  metafile: true,
}).catch(() => process.exit(1));

await mkdir(outdir, { recursive: true });
await Promise.all(outputFiles.map((file) => writeFile(file.path, file.contents)));
const current = new Set(outputFiles.map((file) => basename(file.path)));
for (const name of await readdir(outdir)) {
  if (/\.(js|css)$/.test(name) && !current.has(name)) await rm(join(outdir, name));
}

// xgettext loses its way in TSX and in minified code, so `makemessages` gets a plain list of calls.
const STRING = String.raw`\s*("(?:[^"\\]|\\.)*")`;
const CALL = new RegExp(String.raw`\bgettext\(${STRING}|\bngettext\(${STRING},${STRING}`, "g");
const calls = new Set();
for (const source of Object.keys(metafile.inputs).filter((name) => name.startsWith("frontend/"))) {
  for (const [, text, one, many] of (await readFile(join(root, source), "utf8")).matchAll(CALL)) {
    calls.add(text ? `gettext(${text});` : `ngettext(${one}, ${many}, 1);`);
  }
}
const lines = [
  "// Written by `npm run build`, for `makemessages -d djangojs`.",
  ...[...calls].sort(),
];
if (!values.outdir) await writeFile(join(root, "apps/editor/messages.js"), `${lines.join("\n")}\n`);
