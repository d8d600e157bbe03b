// Usage: node pack.js OUTPUT.vsix
// Packs the extension, with its grammar and the licence, and leaves nothing in the source tree.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { createVSIX } = require("@vscode/vsce");
const grammar = require("./grammar");

/** @param {string} output */
async function pack(output) {
  const stage = fs.mkdtempSync(path.join(os.tmpdir(), "ilk-vsix-"));
  try {
    fs.cpSync(path.join(__dirname, "../vscode"), stage, { recursive: true });
    fs.copyFileSync(path.join(__dirname, "../../LICENSE"), path.join(stage, "LICENSE"));
    fs.writeFileSync(path.join(stage, "il.tmLanguage.json"), JSON.stringify(grammar, null, 2));
    fs.mkdirSync(path.dirname(output), { recursive: true });
    await createVSIX({
      cwd: stage,
      packagePath: output,
      dependencies: false,
      allowMissingRepository: true,
    });
  } finally {
    fs.rmSync(stage, { recursive: true });
  }
}

pack(path.resolve(process.argv[2]));
