"""The `houserule` command."""

import json
import sys


def main() -> None:
    from houserule.engine.syntax import is_blank
    from houserule.refusal import Refusal
    from houserule.table.table import Table

    table = Table()
    for line in sys.stdin:
        if is_blank(line):
            continue
        try:
            reply = table.play(line)
            print(json.dumps({"ok": True, "result": reply.result}) if "--json" in sys.argv else "\n".join(reply.lines))
        except Refusal as refusal:
            print(json.dumps({"ok": False, "error": str(refusal)}))
