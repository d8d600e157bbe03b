// The ilk program, as far as the extension deals with it directly.
"use strict";

const { execFile } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { promisify } = require("node:util");

const OWN_PROGRAM = path.join(__dirname, "ilk", "bin", "ilk");

/** @param {string} file */
function isProgram(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/** @param {string[]} candidates */
function findProgram(candidates) {
  const suffixes = process.platform === "win32" ? [".exe", ""] : [""];
  return candidates.flatMap((each) => suffixes.map((suffix) => each + suffix)).find(isProgram);
}

/**
 * The full path of the program. Throws an error that says what to do if there is none.
 * @param {string} setting A name on PATH, or a path. If it is empty, the extension's own ilk is
 * taken, or else the one on PATH.
 * @param {string} folder Where a relative path starts.
 * @returns {string}
 */
function locate(setting, folder) {
  if (!setting) return findProgram([OWN_PROGRAM]) ?? locate("ilk", folder);
  const isPath = path.basename(setting) !== setting;
  const onPath = (process.env.PATH ?? "").split(path.delimiter).filter(Boolean);
  const candidates = (isPath ? [folder] : onPath).map((each) => path.resolve(each, setting));
  const found = findProgram(candidates);
  if (found) return found;
  const problem = isPath ? `There is no program at ${candidates[0]}` : `${setting} is not on PATH`;
  throw new Error(`${problem}. Install ilk, or give its path in the setting "ilk.path".`);
}

/**
 * The processes that can be attached to.
 * @param {string} program
 */
async function listProcesses(program) {
  const { stdout } = await promisify(execFile)(program, ["debug", "--list"]);
  return [...stdout.matchAll(/^ *(\d+)\s+(.*)$/gm)].map(([, id, command]) => ({ id, command }));
}

module.exports = { locate, listProcesses };
