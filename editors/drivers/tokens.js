// Usage: node tokens.js GRAMMAR TEXT
// Colours a text with VS Code's own engine, and prints each line's [text, innermost scope] pairs.
"use strict";

const fs = require("node:fs");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

/**
 * @param {string} grammarFile
 * @param {string} textFile
 */
async function main(grammarFile, textFile) {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => null,
  });
  const grammar = await registry.addGrammar(JSON.parse(fs.readFileSync(grammarFile, "utf8")));
  const lines = [];
  let state = textmate.INITIAL;
  for (const line of fs.readFileSync(textFile, "utf8").split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    lines.push(tokens.map((it) => [line.slice(it.startIndex, it.endIndex), it.scopes.at(-1)]));
  }
  console.log(JSON.stringify(lines));
}

main(process.argv[2], process.argv[3]);
