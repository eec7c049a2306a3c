"""The part of a sheet's view that every game shares."""

from typing import Any

from houserule.engine.sheet import Sheet
from houserule.systems.common.items import item_view


def common_view(sheet: Sheet[Any], secrets: bool) -> dict[str, Any]:
    base, book = sheet.base, sheet.play.book
    view = {
        "id": sheet.id,
        "name": base.name,
        "kind": "pc" if sheet.role == "pc" else "npc",
        "conditions": [held.title for held in sheet.held()],
        "condition_help": {held.title: book.conditions[held.name].help for held in sheet.held()},
        "items": {item.name: item_view(sheet, id, secrets) for id, item in base.items.items()},
        "notes": list(base.notes),
    }
    if sheet.role == "pc":
        # Front ends draw whatever is listed here, so a GM's new meter needs no work from them.
        view["meters"] = meters = {}
        for name, meter in book.meters.items():
            if meter.spec.shown == "all" or (secrets and meter.spec.shown == "gm"):
                meters[name] = meter.spec.help
                view[name] = sheet.meter(name)
                if meter.high:
                    view[f"{name}_max"] = sheet.meter_max(name)
    for procedure in sheet.play.rules.procedures:
        if procedure.view:
            view |= procedure.view(sheet, secrets)
    return view
