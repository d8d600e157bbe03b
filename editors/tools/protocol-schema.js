// Usage: node protocol-schema.js OUTPUT
// Writes a JSON schema of the Debug Adapter Protocol. No package holds the official one, so this
// starts from Microsoft's type declarations, and puts back what their types leave out.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { createGenerator } = require("ts-json-schema-generator");

const FRACTIONAL = /^percentage$/;
const POSITIVE = /^(request_)?seq$/;
const NOT_NEGATIVE = /(Reference|Variables|^line|Line|^column|Column|^totalFrames|^totalModules)$/;

/**
 * Gives the schema of a numeric member its range, and leaves all else as it is.
 * @param {string} name
 * @param {any} schema
 */
function narrowNumber(name, schema) {
  const types = [schema?.type].flat();
  if (!types.includes("number") || FRACTIONAL.test(name)) return schema;
  return {
    ...schema,
    type: types.map((type) => (type === "number" ? "integer" : type)),
    minimum: POSITIVE.test(name) ? 1 : NOT_NEGATIVE.test(name) ? 0 : undefined,
  };
}

/**
 * The declarations say only in comments that, for one, a StoppedEvent is the event "stopped".
 * @param {string} name
 * @param {any} schema
 */
function pinNames(name, schema) {
  const [, first, rest, kind] = /\.(\w)(\w*)(Event|Request|Response)$/.exec(name) ?? [];
  if (!kind) return;
  const word = { enum: [first.toLowerCase() + rest] };
  schema.properties.type = { enum: [kind.toLowerCase()] };
  if (kind === "Event") schema.properties.event = word;
  if (kind === "Request") schema.properties.command = word;
}

const schema = createGenerator({
  path: require.resolve("@vscode/debugprotocol/lib/debugProtocol.d.ts"),
  additionalProperties: true,
  jsDoc: "none",
  skipTypeCheck: true,
}).createSchema("*");
for (const [name, definition] of Object.entries(schema.definitions ?? {})) {
  pinNames(name, definition);
}

const output = process.argv[2];
fs.mkdirSync(path.dirname(output), { recursive: true });
fs.writeFileSync(output, JSON.stringify(schema, narrowNumber).replaceAll("DebugProtocol.", ""));
