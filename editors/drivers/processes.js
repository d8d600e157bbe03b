// Usage: node processes.js SETTING FOLDER
// Prints what the extension's picker would offer with that value of "ilk.path".
"use strict";

const ilk = require("../vscode/ilk");

ilk
  .listProcesses(ilk.locate(process.argv[2], process.argv[3]))
  .then((processes) => console.log(JSON.stringify(processes)));
