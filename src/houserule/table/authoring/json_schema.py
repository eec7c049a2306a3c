"""The JSON Schema of a rule file, with which editors complete and check it."""

import json

from houserule.rulebook.schema import RuleSpec


def schema_text() -> str:
    schema = RuleSpec.model_json_schema()
    # A parameter may be written as its bare default, which `read_rule` expands before the model sees it.
    bare = schema["$defs"]["ParameterSpec"]["properties"]["default"]
    patterns = schema["properties"]["parameters"]["patternProperties"]
    for pattern, full in patterns.items():
        patterns[pattern] = {"anyOf": [full, *bare["anyOf"]]}
    heading = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "Houserule rule file"}
    return json.dumps(heading | schema | heading, indent=2) + "\n"
