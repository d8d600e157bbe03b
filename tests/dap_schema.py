"""Checks messages against the JSON schema of the Debug Adapter Protocol."""

import functools
import json
import os

import jsonschema


@functools.cache
def validator(name):
    with open(os.environ["DAP_SCHEMA"], encoding="utf-8") as file:
        definitions = json.load(file)["definitions"]
    return jsonschema.Draft4Validator({"$ref": f"#/definitions/{name}", "definitions": definitions})


def check(message):
    if message["type"] == "response" and not message["success"]:
        name = "ErrorResponse"
    else:
        word = message.get("event") or message["command"]
        name = word[0].upper() + word[1:] + message["type"].capitalize()
    validator(name).validate(message)
