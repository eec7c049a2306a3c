"""The lab page, and the lab's word beside a rule's switch."""

from typing import Any

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, JSONResponse
from msgspec.structs import replace

from houserule.engine import syntax
from houserule.lab import tactics
from houserule.refusal import Refusal
from houserule.systems.cypher.characters.pcs import PcSheet
from houserule.table.forms.building import build_form, line_for
from houserule.table.forms.seat_view import SeatView
from houserule.table.lab import COMMANDS, prepare
from houserule.table.seats.room import Seat
from houserule.table.together import play_together
from houserule.web.drawing import draw, page
from houserule.web.lab import notebook
from houserule.web.rules.switches import switches
from houserule.web.serving.access import Gm, Keys

router = APIRouter()

_STUDIES = {command.verb: command for command in COMMANDS}


@router.get("/lab")
def lab(seat: Gm, study: str = "simulate") -> HTMLResponse:
    see = SeatView(seat)
    form = build_form(syntax.find_verb(study, _STUDIES).verb, {}, see)
    rules = [switch for group in switches(see).values() for switch in group]
    return page("lab.html", see, form=form, rules=rules, party=_party(see), now=_now(seat), **_findings(seat))


def _party(see: SeatView) -> list[dict[str, Any]]:
    party = []
    for pc in see.play.sheets(PcSheet):
        tactic = tactics.tactic_of(pc)
        party.append(
            {
                "name": pc.name,
                "id": pc.id,
                "is_default": pc.base.tactic is None,
                "priorities": [(each, tactics.priority_in_words(each)) for each in tactic.priorities],
                "attack": tactics.in_words(pc, replace(tactic, priorities=())),
                "actions": tactics.ready_actions(pc),
            }
        )
    return party


def _now(seat: Seat) -> dict[str, Any]:
    entry, lab, state = notebook.latest(seat.room), seat.room.lab, seat.table.state
    return {
        "running": bool(entry and entry.is_running),
        "share": lab.share_done,
        "glimpse": lab.glimpse,
        "findings": entry.id if entry and not entry.is_running else "",
        "outdated": bool(entry and not entry.is_running and entry.findings and entry.is_outdated(state)),
        "table": str(seat.table.campaign.mark),
    }


def _findings(seat: Seat) -> dict[str, Any]:
    if not (entry := notebook.latest(seat.room)) or not (findings := entry.findings):
        return {"entry": entry}
    from houserule.lab import report

    # As images, their inline styles need no exception to the content security policy.
    charts = report.pictures(findings)
    saved = report.data_url("text/html", report.page(findings, charts))
    return {"entry": entry, "findings": findings, "charts": charts, "report": saved}


@router.get("/lab/findings")
def findings(seat: Gm) -> JSONResponse:
    return JSONResponse({"html": draw("findings.html", SeatView(seat), **_findings(seat))})


@router.get("/lab/party")
def party(seat: Gm) -> JSONResponse:
    see = SeatView(seat)
    return JSONResponse(
        {"sides": draw("lab_sides.html", see), "tactics": draw("lab_tactics.html", see, party=_party(see))}
    )


@router.post("/lab/run/{study}")
def run(seat: Gm, study: str, keys: Keys) -> JSONResponse:
    kind = syntax.find_verb(study, _STUDIES)
    figures = {key: keys.pop(key).strip() for key in list(keys) if "." in key}
    changes = [
        *keys.pop("switches", "").split(","),
        *(str(syntax.Token(*each)) for each in figures.items() if each[1]),
    ]
    if any(changes):
        keys["changes"] = " ".join([*changes, keys.get("changes", "")])
    notebook.run(seat.room, prepare(seat.table, line_for(kind, keys)))
    return findings(seat)


@router.post("/lab/adopt")
def adopt(seat: Gm, keys: Keys) -> JSONResponse:
    entry = notebook.latest(seat.room)
    proposals = (
        entry.findings.proposals if entry and entry.findings and entry.id == keys.get("findings") else []
    )
    place = next((place for place in range(len(proposals)) if str(place) == keys.get("place")), None)
    if entry is None or place is None:
        raise Refusal("The lab has newer findings than these; look at those first.", code="stale")
    with seat.table.lock:
        if entry.adopted.get(place) == seat.table.state:
            raise Refusal("That is done already.", code="stale")
        if entry.has_other_content(seat.table.state):
            raise Refusal("The content has changed since these findings; run the study again.", code="stale")
        lines = play_together(seat.table, proposals[place].commands, seat.viewer).lines
        entry.adopted[place] = seat.table.state
    seat.room.notice()
    return JSONResponse({"lines": lines})


@router.post("/lab/glance")
def glance(seat: Gm, keys: Keys) -> JSONResponse:
    study = prepare(seat.table, line_for(_STUDIES["compare"], keys))
    return JSONResponse({"lines": [seat.room.lab.run(study).headline]})


@router.get("/lab/progress")
def progress(seat: Gm) -> JSONResponse:
    return JSONResponse(_now(seat))


@router.post("/lab/stop")
def stop(seat: Gm) -> JSONResponse:
    seat.room.lab.stop()
    return JSONResponse({"lines": []})
