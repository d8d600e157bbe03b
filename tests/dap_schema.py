"""Checks messages against the JSON schema of the Debug Adapter Protocol.

`make dependencies` derives the schema from Microsoft's type declarations. DAP_SCHEMA may name
another, such as the official debugAdapterProtocol.json.
"""

import functools
import json
import os
from pathlib import Path

import jsonschema

import support

DERIVED_SCHEMA = support.ROOT / "editors" / "node_modules" / ".cache" / "dap-schema.json"


@functools.cache
def definitions():
    path = Path(os.environ.get("DAP_SCHEMA") or DERIVED_SCHEMA)
    assert path.is_file(), f"there is no {path}: run `make dependencies`, or set DAP_SCHEMA"
    return json.loads(path.read_text(encoding="utf-8"))["definitions"]


@functools.cache
def validator(name):
    if name not in definitions():
        raise jsonschema.ValidationError(f"the protocol has no {name}")
    schema = {"$ref": f"#/definitions/{name}", "definitions": definitions()}
    return jsonschema.Draft4Validator(schema)


def check(message):
    """Raises jsonschema.ValidationError unless the protocol allows this message."""
    validator("ProtocolMessage").validate(message)
    kind = message["type"].capitalize()
    validator(kind).validate(message)
    if kind == "Response" and not message["success"]:
        word = "error"
    else:
        word = message["event" if kind == "Event" else "command"]
    validator(word[:1].upper() + word[1:] + kind).validate(message)
