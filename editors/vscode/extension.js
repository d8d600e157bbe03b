// What the manifest cannot say: where the adapter is, and which process to attach to.
"use strict";

const os = require("node:os");
const vscode = require("vscode");
const ilk = require("./ilk");

/** @param {vscode.WorkspaceFolder} [folder] */
function findAdapter(folder = vscode.workspace.workspaceFolders?.[0]) {
  const cwd = folder?.uri.fsPath ?? os.homedir();
  const setting = vscode.workspace.getConfiguration("ilk", folder).get("path") ?? "";
  return { program: ilk.locate(String(setting), cwd), cwd };
}

/** @param {vscode.DebugSession} session */
function createDebugAdapterDescriptor(session) {
  const { program, cwd } = findAdapter(session.workspaceFolder);
  return new vscode.DebugAdapterExecutable(program, ["dap"], { cwd });
}

/**
 * Without a launch.json the configuration is empty, and null has the editor write that file.
 * @param {vscode.WorkspaceFolder | undefined} _folder
 * @param {vscode.DebugConfiguration} configuration
 */
function resolveDebugConfiguration(_folder, configuration) {
  return configuration.request ? configuration : null;
}

/** The id of the process that the user picks. Picking none calls the session off. */
async function pickProcess() {
  const processes = await ilk.listProcesses(findAdapter().program);
  if (!processes.length) throw new Error("No .NET process is running that ilk can attach to.");
  const picked = await vscode.window.showQuickPick(
    processes.map(({ id, command }) => ({ label: id, description: command })),
    { placeHolder: "The process to attach to", matchOnDescription: true },
  );
  return picked?.label;
}

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  context.subscriptions.push(
    vscode.debug.registerDebugAdapterDescriptorFactory("ilk", { createDebugAdapterDescriptor }),
    vscode.debug.registerDebugConfigurationProvider("ilk", { resolveDebugConfiguration }),
    vscode.commands.registerCommand("ilk.pickProcess", pickProcess),
  );
}

module.exports = { activate };
