// Usage: node pack.js OUTPUT.vsix [TARGET FOLDER]
// Packs the extension, with its version, grammar and licence, and leaves nothing in the source tree.
// With one of VS Code's names for a platform, it also packs the ilk that is installed in FOLDER.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const grammar = require("./grammar");

// On an older one, vsce fails as it loads, and does not say why.
if (parseInt(process.versions.node) < 20) {
  console.error(`Packing the extension needs Node.js 20 or later, not ${process.version}.`);
  process.exit(1);
}
const { createVSIX } = require("@vscode/vsce");

/** @param {boolean} hasProgram */
function manifest(hasProgram) {
  const project = fs.readFileSync(path.join(__dirname, "../../CMakeLists.txt"), "utf8");
  const version = project.match(/^project\(ilk VERSION (\S+)/m)?.[1];
  const written = fs.readFileSync(path.join(__dirname, "../vscode/package.json"), "utf8");
  const { files, ...rest } = JSON.parse(written);
  return { ...rest, version, files: hasProgram ? [...files, "ilk/**"] : files };
}

/**
 * @param {string} output
 * @param {string} [target]
 * @param {string} [installed]
 */
async function pack(output, target, installed) {
  const stage = fs.mkdtempSync(path.join(os.tmpdir(), "ilk-vsix-"));
  try {
    fs.cpSync(path.join(__dirname, "../vscode"), stage, { recursive: true });
    fs.copyFileSync(path.join(__dirname, "../../LICENSE"), path.join(stage, "LICENSE"));
    fs.writeFileSync(path.join(stage, "il.tmLanguage.json"), JSON.stringify(grammar, null, 2));
    fs.writeFileSync(
      path.join(stage, "package.json"),
      JSON.stringify(manifest(!!installed), null, 2),
    );
    if (installed) fs.cpSync(installed, path.join(stage, "ilk"), { recursive: true });
    fs.mkdirSync(path.dirname(output), { recursive: true });
    await createVSIX({
      cwd: stage,
      packagePath: output,
      target,
      dependencies: false,
      allowMissingRepository: true,
    });
  } finally {
    fs.rmSync(stage, { recursive: true });
  }
}

pack(path.resolve(process.argv[2]), ...process.argv.slice(3));
