// The TextMate grammar of IL text. Its words come from the tables that the assembler is built from.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

const { raw } = String;

/**
 * The first quoted word of each row of a table under src/, with the rest of its row.
 * @param {string} table
 */
function rowsOf(table) {
  const text = fs.readFileSync(path.join(__dirname, "../../src", table), "utf8");
  return [...text.matchAll(/^[A-Z]+\([^"\n]*"([^"]+)"(.*)/gm)].map(([, word, rest]) => ({
    word,
    rest,
  }));
}

const NAME_PART = "[\\w.$@?`]";
const NAME = `[A-Za-z_$@?]${NAME_PART}*`;
const QUOTED_NAME = raw`'(?:[^'\\]|\\.)*'`;
const ANY_NAME = `(${NAME}|${QUOTED_NAME})`;
const BEFORE_TYPE = raw`[\]/]|\bclass |\bvaluetype |\bextends |\bimplements |\bcatch `;

/**
 * A pattern for any of these words, but not for a part of a longer name.
 * @param {{word: string}[]} rows
 */
function anyOf(rows) {
  const words = rows.map(({ word }) => word.replaceAll(".", "\\."));
  return `(?<!${NAME_PART})(?:${words.join("|")})(?!${NAME_PART})`;
}

const opcodes = rowsOf("format/il/opcodes.def");
// The operand of a branch is BRANCH8 or BRANCH32, and its aliases stand for BRTRUE or BRFALSE.
const branches = opcodes.filter(({ rest }) => rest.startsWith(", BR"));
const keywords = rowsOf("syntax/keywords.def");

/** @param {RegExp} shape */
function keywordsLike(shape) {
  return anyOf(keywords.filter(({ word }) => shape.test(word)));
}

const PRIMITIVE = /^(void|bool|w?char|string|object|typedref|refany|unsigned|u?int\d*|float\d+)$/;

/** @param {string[]} scopes Those of the groups of a pattern, in order. */
function groups(...scopes) {
  return Object.fromEntries(scopes.map((scope, index) => [index + 1, { name: `${scope}.il` }]));
}

/** @param {string[]} names */
function include(...names) {
  return names.map((name) => ({ include: `#${name}` }));
}

// Of two rules that match at the same place, the earlier wins.
const repository = {
  note: {
    name: "comment.line.note.il",
    begin: raw`(//#) +(\S+)`,
    beginCaptures: groups("keyword.other.note", "keyword.other.note"),
    end: "$",
    patterns: [...include("string", "quotedName", "number"), { match: NAME }],
  },
  comment: {
    patterns: [
      { name: "comment.line.double-slash.il", match: "//.*" },
      { name: "comment.block.il", begin: raw`/\*`, end: raw`\*/` },
    ],
  },
  string: {
    name: "string.quoted.double.il",
    begin: '"',
    end: raw`"|(?<!\\)\n`,
    patterns: [{ name: "constant.character.escape.il", match: raw`\\([0-7]{3}|.)` }],
  },
  bytes: {
    begin: raw`(?:=|\b(bytearray))\s*\(`,
    beginCaptures: groups("storage.modifier"),
    end: raw`\)`,
    patterns: [...include("comment"), { name: "constant.numeric.il", match: raw`\h+` }],
  },
  classHead: {
    begin: raw`^\s*(\.class)\b`,
    beginCaptures: groups("keyword.other.directive"),
    end: "(?=[{<])|$",
    patterns: [
      ...include("comment", "keyword", "scope", "number"),
      { name: "entity.name.type.il", match: ANY_NAME },
    ],
  },
  label: {
    patterns: [
      { name: "entity.name.label.il", match: raw`${NAME}(?=:(?!:))|IL_\h+(?!${NAME_PART})` },
      {
        match: raw`(${anyOf(branches)})\s+(${NAME})`,
        captures: groups("keyword.control.opcode", "entity.name.label"),
      },
    ],
  },
  opcode: { name: "keyword.control.opcode.il", match: anyOf(opcodes) },
  keyword: {
    patterns: [
      { name: "entity.name.function.il", match: raw`(?<!${NAME_PART})\.c?ctor\b` },
      { name: "keyword.other.directive.il", match: keywordsLike(/^[.#]/) },
      { name: "constant.language.il", match: keywordsLike(/^(true|false|nullref)$/) },
      { name: "storage.type.il", match: keywordsLike(PRIMITIVE) },
      { name: "storage.modifier.il", match: keywordsLike(/^\w/) },
    ],
  },
  scope: {
    match: raw`\[${ANY_NAME}\](?=[A-Za-z_$@?'])`,
    captures: groups("entity.name.namespace"),
  },
  type: {
    patterns: [
      { name: "entity.name.type.parameter.il", match: raw`!!?(\d+|${ANY_NAME})` },
      {
        name: "entity.name.type.il",
        match: `(?<=${BEFORE_TYPE})${ANY_NAME}`,
      },
      { name: "entity.name.type.il", match: `${ANY_NAME}(?=::|/[^/*])` },
    ],
  },
  method: {
    name: "entity.name.function.il",
    match: raw`${ANY_NAME}(?=(<[^()]*>)?\()`,
  },
  number: {
    name: "constant.numeric.il",
    match: raw`-?(0[xX]\h+|\d+(\.(?!\.)\d*)?([eE][-+]?\d+)?)(?!\w)`,
  },
  quotedName: { name: "variable.other.quoted.il", match: QUOTED_NAME },
  name: { name: "variable.other.il", match: NAME },
};

module.exports = {
  name: "IL",
  scopeName: "source.il",
  patterns: include(...Object.keys(repository)),
  repository,
};
