"""Checks configs against our JSON Schema.

    schema.py SCHEMA CONFIG...
"""

import json
import sys
import tomllib
from pathlib import Path

import jsonschema

SCHEMA, *CONFIGS = map(Path, sys.argv[1:])

schema = json.loads(SCHEMA.read_text("utf-8"))
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)
for config in CONFIGS:
    validator.validate(tomllib.loads(config.read_text("utf-8")))
assert not validator.is_valid({"climate": {"rain": 1}})
assert not validator.is_valid({"expect": {"laks": {"min": 1}}})
print(f"{len(CONFIGS)} configs fit the schema")
