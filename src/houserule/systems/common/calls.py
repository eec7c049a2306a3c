"""The GM calls for a roll, and the player answers it with their own Effort, assets and dice."""

from typing import Annotated, Any

from houserule import limits
from houserule.engine import state, syntax
from houserule.engine.command import Command, Key, PcName, Result, Rolling, fields
from houserule.engine.play import Play
from houserule.engine.sheet import Sheet
from houserule.refusal import Refusal
from houserule.words import listing, read_flag, word

# What a player is told of a call whose figures are secret.
_OPEN_KEYS = ("stat", "skill", "foe", "text")
_WORDING = {"foe": "against ", "text": "", "stat": "", "skill": ""}


def call_on(play: Play, sheet: Sheet[Any], verb: str, **keys: str) -> str:
    """Ask a PC's player to complete a command. Returns the call's id."""
    if len(play.table.calls) >= limits.OPEN_CALLS:
        raise Refusal(f"{limits.OPEN_CALLS} calls are open, which is the most; `dismiss` some first.")
    hides = any(play.masked(_spelled(play, text)) != _spelled(play, text) for text in keys.values())
    if not read_flag("secret", keys.pop("secret", "false")) and not hides:
        told = keys
    else:
        told = {key: _spelled(play, text) for key, text in keys.items() if key in _OPEN_KEYS}
        keys |= {"secret": "true"} if "secret" in fields(play.rules.verbs[verb]) else {}
    details = ", ".join(_WORDING.get(key, f"{key} ") + text for key, text in told.items())
    prompt = play.masked(f"{verb} ({details})" if details else verb)
    id = play.new_id()
    call = state.Call(pc=sheet.id, verb=verb, keys={"name": sheet.name} | keys, prompt=prompt)
    play.change(calls=play.table.calls | {id: call})
    return id


def _spelled(play: Play, text: str) -> str:
    """A character's name as it is on their sheet, or else the text as it is."""
    return next((one.name for one in play.characters.values() if word(one.name) == word(text)), text)


def withdraw_calls(play: Play, sheet: Sheet[Any]) -> None:
    """Those that name a character who is leaving or changing name."""
    calls = play.table.calls
    play.change(
        calls={
            id: call for id, call in calls.items() if word(sheet.name) not in map(word, call.keys.values())
        }
    )


def _open_call(play: Play, sheet: Sheet[Any], id: str) -> str:
    waiting = [key for key, call in play.table.calls.items() if call.pc == sheet.id]
    if not waiting or (id and id not in waiting):
        raise Refusal(
            f"{sheet.name} has no open call{f' {id}' if id else ''}; it may have been answered already."
        )
    return id or waiting[0]


def _without(play: Play, id: str) -> state.Call:
    calls = dict(play.table.calls)
    call = calls.pop(id)
    play.change(calls=calls)
    return call


class Call(Command, frozen=True, kw_only=True):
    """Ask players to make a roll or a choice; with no command, list the open calls.

    The name can be a list or `all`. Add secret=true to keep the difficulty from them.
    """

    verb = "call"
    topic = "The table"
    example = "call task Mara stat=speed difficulty=4 secret=true"
    positional = ("command",)

    command: Annotated[str, Key("the command that they complete", form="line")] = ""

    def run(self, play: Play) -> Result:
        if not self.command:
            calls = play.table.calls
            for id, call in calls.items():
                play.whisper(f"Call {id}: {syntax.write(call.verb, (), call.keys)}")
            if not calls:
                play.whisper("No calls are open.")
            return {"calls": list(calls)}
        kind, keys = syntax.read(self.command, play.rules.verbs)
        keys = {key: text for key, text in keys.items() if text.strip()}
        if not kind.can_be_called:
            verbs = (verb for verb, other in play.rules.verbs.items() if other.can_be_called)
            raise Refusal(f"{kind.verb} cannot be called for; call {listing(verbs, 'or')}.")
        if not play.rules.offers(kind):
            raise play.rules.switched_off(kind.verb, kind.of_rules)
        play.read_extra(syntax.build(kind, keys))
        if "foe" in keys:
            keys["foe"] = play.find(keys["foe"], Sheet).name
        pcs = [sheet for sheet in play.find_each(keys.pop("name"), Sheet) if sheet.role == "pc"]
        if not pcs:
            raise Refusal("Only players answer calls; name a PC.")
        ids = [call_on(play, pc, kind.verb, **keys) for pc in pcs]
        play.say(f"The GM calls on {listing(pc.name for pc in pcs)}: {play.table.calls[ids[0]].prompt}.")
        return {"calls": ids}


class Answer(Rolling, frozen=True, kw_only=True):
    """Answer the GM's call, with any keys of the command that was called for."""

    verb = "answer"
    topic = "The table"
    example = "answer Mara effort=1"
    access = "owner"
    positional = ("name", "call")
    open_keys = True

    name: PcName
    call: Annotated[str, Key("the call's number; the oldest by default")] = ""

    def run(self, play: Play) -> Result:
        sheet = play.find(self.name, Sheet)
        call = _without(play, _open_call(play, sheet, self.call))
        kind = syntax.find_verb(call.verb, play.rules.verbs)
        known = fields(kind)
        for key in self.extra:
            if key in call.keys or (play.player and key in known and known[key].about.gm_only):
                raise Refusal(f"{key} is the GM's to set in this call; leave it out.")
        return play.perform_for_gm(syntax.build(kind, call.keys | self.extra))


class Dismiss(Command, frozen=True, kw_only=True):
    """Withdraw a call."""

    verb = "dismiss"
    topic = "The table"
    example = "dismiss Mara"
    positional = ("name", "call")

    name: PcName
    call: Annotated[str, Key("the call's number; the oldest by default")] = ""

    def run(self, play: Play) -> Result:
        sheet = play.find(self.name, Sheet)
        call = _without(play, _open_call(play, sheet, self.call))
        play.say(f"The GM withdraws the call on {sheet.name}: {call.prompt}.")
        return {"calls": list(play.table.calls)}


COMMANDS = (Call, Answer, Dismiss)
