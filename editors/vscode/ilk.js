// The ilk program, as far as the extension deals with it directly.
"use strict";

const { execFile } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { promisify } = require("node:util");

/** @param {string} file */
function isProgram(file) {
  try {
    fs.accessSync(file, fs.constants.X_OK);
    return fs.statSync(file).isFile();
  } catch {
    return false;
  }
}

/**
 * The full path of the program. Throws an error that says what to do if there is none.
 * @param {string} setting A name on PATH, or a path.
 * @param {string} folder Where a relative path starts.
 */
function locate(setting, folder) {
  const isPath = setting.includes("/");
  const folders = isPath ? [folder] : (process.env.PATH ?? "").split(":").filter(Boolean);
  const candidates = folders.map((each) => path.resolve(each, setting));
  const found = candidates.find(isProgram);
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
