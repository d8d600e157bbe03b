// Usage: node whole-run.js ILK PROGRAM SOURCE LINE EXPRESSION
// Drives the adapter with Microsoft's test client to a line, one step on and to the end, and prints
// what it saw.
"use strict";

const { DebugClient } = require("@vscode/debugadapter-testsupport");

const TIME_LIMIT = 60000;

/**
 * @param {DebugClient} client
 * @param {number} threadId
 */
async function describeStop(client, threadId) {
  const { stackFrames } = (await client.stackTraceRequest({ threadId })).body;
  const { scopes } = (await client.scopesRequest({ frameId: stackFrames[0].id })).body;
  const { variablesReference } = scopes[0];
  const { variables } = (await client.variablesRequest({ variablesReference })).body;
  return {
    frameId: stackFrames[0].id,
    stack: stackFrames.map(({ name, line }) => [name, line]),
    variables: Object.fromEntries(variables.map(({ name, value }) => [name, value])),
  };
}

/** @param {string[]} words */
async function main([ilk, program, path, line, expression]) {
  const client = new DebugClient(ilk, "dap", "ilk");
  client.defaultTimeout = TIME_LIMIT;
  let output = "";
  client.on("output", ({ body }) => (output += body.category === "stdout" ? body.output : ""));
  await client.start();

  await Promise.all([
    client.waitForEvent("initialized"),
    client.launch({ program, args: ["one", "two words"] }),
  ]);
  await client.setBreakpointsRequest({ source: { path }, breakpoints: [{ line: Number(line) }] });
  const [stop] = await Promise.all([
    client.waitForEvent("stopped"),
    client.assertStoppedLocation("breakpoint", { path, line: Number(line) }),
    client.configurationDoneRequest(),
  ]);
  const { threadId } = stop.body;
  const atBreakpoint = await describeStop(client, threadId);
  const { frameId } = atBreakpoint;
  const { result } = (await client.evaluateRequest({ expression, frameId })).body;

  await Promise.all([
    client.assertStoppedLocation("step", { path }),
    client.nextRequest({ threadId }),
  ]);
  const afterStep = await describeStop(client, threadId);

  const [exited] = await Promise.all([
    client.waitForEvent("exited"),
    client.waitForEvent("terminated"),
    client.continueRequest({ threadId }),
  ]);
  await client.stop();
  console.log(JSON.stringify({ atBreakpoint, result, afterStep, output, ...exited.body }));
}

main(process.argv.slice(2));
