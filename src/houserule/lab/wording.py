"""Results of `simulate` in words, grids and charts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import hypot

from houserule.content.records import STATS
from houserule.engine.command import Result
from houserule.lab.encounters import group_name
from houserule.lab.findings import Chart, Findings, Grid, Origin
from houserule.lab.odds import percent
from houserule.lab.plan import MOST_ROUNDS, Plan, Setup
from houserule.lab.simulate import Run
from houserule.rulebook.functions import show
from houserule.systems.cypher.characters.npcs import NpcSheet
from houserule.words import listing

Runs = Sequence[tuple[str, Result]]

_CHANCES = {"win": "Win", "any_down": "Someone down", "any_dead": "Someone dead"}
_INITIATIVE = {"roll": "Initiative is rolled", "pcs": "The PCs act first", "foes": "The foes act first"}
_TARGETS = {"random": "foes pick a standing PC at random", "first": "foes attack the first standing PC"}
_INSTEAD = {
    "attack": "attack was refused at times, and fell back to less Effort, another weapon, fists or nothing",
    "defend": "defense was refused at times, and fell back to no Effort or to taking the hit",
    "initiative": "initiative was refused, so they act after the foes",
}
# Rounds less likely than this are left off the end of a chart.
_VISIBLE = 0.002
_MOST_NAMED, _MOST_IN_A_HEADLINE, _MOST_REMARKS = 16, 3, 5
# A smaller change would be shown as 0.0 points.
_LEAST_CHANGE = 0.0005


def chance(share: float) -> str:
    # The solver's sums are a few roundings away from 1.
    return percent(round(share, 12))


def win(run: Result) -> str:
    return chance(run["win"]) + ("" if run["exact"] else f" ±{_margin(run['margin'])}")


def so_far(run: Run) -> str:
    return chance(run.win) + ("" if run.exact else f" ±{_margin(run.margin)} of {run.fights:,} fights")


def some(things: Sequence[str], most: int = _MOST_NAMED) -> str:
    return listing([*things[:most], f"{len(things) - most} more"] if len(things) > most else things)


def kinds(names: Iterable[str]) -> str:
    """`Thug and Boss`, for `Thug 1`, `Thug 2` and `Boss`."""
    return some([*dict.fromkeys(map(group_name, names))])


def caveat(runs: Sequence[Result], *, easier: bool = True) -> str:
    """The end of a verdict's sentence: what was left out that could change it."""
    harder = [*dict.fromkeys(thing for run in runs for thing in run["harder_for"])]
    unused = [
        *dict.fromkeys(thing for run in runs if run["verdict"] != "easy" for thing in run["easier_for"])
    ]
    unused = unused if easier else []
    if harder:
        besides = f" (nor {len(unused)} of the party's options)" if unused else ""
        named = some(harder, _MOST_IN_A_HEADLINE)
        return f", but the real fight is harder than shown, as the lab does not play {named}{besides}"
    return f", but they may do better with {some(unused, _MOST_IN_A_HEADLINE)}" if unused else ""


def change(before: Result, after: Result) -> Result:
    """The margin is that of two independent samples. A shared seed can only make the true one smaller."""
    return {"difference": after["win"] - before["win"], "margin": hypot(before["margin"], after["margin"])}


def points(change: Result) -> str:
    shown = f"{round(100 * change['difference'], 1) + 0:+.1f}"
    return shown + (f" ±{_margin(change['margin'])}" if change["margin"] else "")


def moved(before: Result, after: Result) -> str:
    return f"from {chance(before['win'])} to {chance(after['win'])} ({points(change(before, after))} points)"


def is_clear(change: Result) -> bool:
    return bool(abs(change["difference"]) > max(change["margin"], _LEAST_CHANGE))


def _margin(margin: float) -> str:
    return f"{max(0.1, 100 * margin):.1f}"


def overview(title: str, heading: str, runs: Runs, **more: Sequence[str]) -> Grid:
    """A row for each run. `more` are columns to put after the chance to win."""
    return Grid(
        title,
        [heading, "Win", *more, "Someone down", "Someone dead", "Rounds", "Verdict"],
        [
            [
                label,
                win(run),
                *(column[place] for column in more.values()),
                chance(run["any_down"]),
                chance(run["any_dead"]),
                f"{run['rounds']:.1f}",
                run["verdict"] + ("" if run["complete"] else ", or harder"),
            ]
            for place, (label, run) in enumerate(runs)
        ],
    )


def chances_of(runs: Runs) -> dict[str, list[float]]:
    return {name: [run[key] for _, run in runs] for key, name in _CHANCES.items()}


def outcomes_chart(runs: Runs) -> Chart:
    series = {label: [run[key] for key in _CHANCES] for label, run in runs}
    return Chart("columns", "How it ends", list(_CHANCES.values()), series)


def rounds_chart(runs: Runs) -> Chart:
    shares = {label: [share / sum(run["ended"]) for share in run["ended"]] for label, run in runs}
    last = max(round for each in shares.values() for round, share in enumerate(each, 1) if share > _VISIBLE)
    series = {label: (each + [0] * last)[:last] for label, each in shares.items()}
    return Chart("columns", "When it ends", [str(round + 1) for round in range(last)], series, "Round")


def afterwards(title: str, run: Result) -> Grid:
    return Grid(
        title,
        [title, *(stat.title() for stat in STATS), "Track"],
        [
            [
                name,
                *(f"{pc[stat]:.1f}" for stat in STATS),
                ", ".join(f"{step} {chance(share)}" for step, share in pc["track"].items() if share),
            ]
            for name, pc in run["pcs"].items()
        ],
    )


def damage_grid(run: Result) -> Grid:
    rows = [[name, f"{each['dealt']:.1f}", f"{each['taken']:.1f}"] for name, each in run["damage"].items()]
    return Grid("Damage on average, after Armor", ["Damage", "Dealt", "Taken"], rows)


def about(plan: Plan, origin: Origin, opposition: str = "") -> dict[str, str]:
    play, book = plan.play, plan.play.book
    party = [
        f"{pc.name} (tier {pc.base.tier}, Pools {'/'.join(str(pc.base.points[stat]) for stat in pc.stats)})"
        for pc in plan.party
    ]
    rules = [
        (spec.title or id) + (f" ({', '.join(figures)})" if figures else "")
        for id, spec in book.rules.items()
        if id not in play.rules.core
        for figures in [[f"{name} {show(book.figures[id][name])}" for name in spec.parameters]]
    ]
    facts = {
        "Campaign": origin.campaign,
        "Date": origin.date,
        "Party": listing(party),
        "Allies": _npcs(plan, plan.allies),
        "Foes": opposition or _npcs(plan, list(plan.foes)),
        "Rules": "; ".join(rules) or "The game's own, with no house rule",
    }
    return {name: text for name, text in facts.items() if text}


def _npcs(plan: Plan, ids: list[str]) -> str:
    def described(npc: NpcSheet) -> str:
        figures = f"level {npc.level}, health {npc.base.health}, damage {npc.damage()}, Armor {npc.armor()}"
        return f"{group_name(npc.name)} ({', '.join([figures, *npc.base.powers])})"

    counts = Counter(described(plan.play.sheet(id)) for id in ids)
    return "; ".join(f"{count} × " * (count > 1) + text for text, count in counts.items())


def notes(setup: Setup, runs: Sequence[Result]) -> list[str]:
    """How the runs were made. The tactics are those of the first."""
    said = [_method(sampled)] if (sampled := [run for run in runs if not run["exact"]]) else []
    if any(run["exact"] for run in runs):
        said.append("A win with no ± was solved exactly." if said else "Solved exactly.")
    said.append(
        f"{_INITIATIVE[setup.initiative]}, and {_TARGETS[setup.targets]}. An area catches {setup.caught}."
    )
    if setup.day:
        said.append(f"The day is {', '.join(setup.day)}. A win is a win of every fight.")
    if setup.prepared:
        said.append("Any ally of a prepared encounter stands with the party in every fight of the day.")
    for name, pc in runs[0]["pcs"].items():
        said.append(f"{name}: {pc['tactic']}" + (" (the default tactic)." if pc["default_tactic"] else "."))
        said += [f"{name} never came to use {listing(pc['never_did'])}."] if pc["never_did"] else []
    refused = {(each["name"], each["verb"]): each["reason"] for run in runs for each in run["refused"]}
    said += [
        f"{name}'s {_INSTEAD.get(verb, f'{verb} was refused at times, and passed over')}: {reason}"
        for (name, verb), reason in refused.items()
    ]
    remarks = [*dict.fromkeys(remark for run in runs for remark in run["remarks"])]
    said += [f"In some fights: {remark}" for remark in remarks[:_MOST_REMARKS]]
    left_out = [*dict.fromkeys(thing for run in runs for thing in (*run["harder_for"], *run["left_out"]))]
    more = len(left_out) - _MOST_NAMED
    shown = left_out[:_MOST_NAMED] + [f"{more} more"] * (more > 0)
    return [
        *dict.fromkeys(said),
        f"Not played: {'; '.join(['GM intrusions, rerolls and movement', *shown])}.",
    ]


def _method(runs: Sequence[Result]) -> str:
    fewest, most = (pick(run["fights"] for run in runs) for pick in (min, max))
    count = (
        f"{most:,} fights"
        if fewest == most
        else f"{fewest:,} to {most:,} fights, the most where it was in doubt,"
    )
    because = next((run["because"] for run in runs if run["because"]), "")
    return f"Sampled from {count} with seed {min(run['seed'] for run in runs)}; ± is the 95% interval." + (
        f" The duel is too large to solve exactly, as {because}." if because else ""
    )


def tell_fight(run: Result, setup: Setup) -> Findings:
    rest = [f"lose {chance(run['loss'])}"]
    rest += (
        [f"are still at it after {MOST_ROUNDS} rounds in {chance(run['draw'])}"] if run["draw"] > 1e-6 else []
    )
    headline = (
        f"{run['verdict'].title()}: the PCs {listing([f'win {win(run)}', *rest])}, "
        f"in {run['rounds']:.1f} rounds on average{caveat([run])}. "
        f"Someone is down in {chance(run['any_down'])}, and dead in {chance(run['any_dead'])}."
    )
    runs = [("Chance", run)]
    grids, charts = (
        [afterwards("Afterwards", run), damage_grid(run)],
        [outcomes_chart(runs), rounds_chart(runs)],
    )
    if len(won := run["won"]) > 1:
        labels = [str(number + 1) for number in range(len(won))]
        rows = [[label, chance(share)] for label, share in zip(labels, won, strict=True)]
        grids.insert(0, Grid("The day", ["Fight", "Won, with all before it"], rows))
        charts.insert(0, Chart("columns", "How far the party gets", labels, {"Won": won}, "Fight"))
    return Findings(
        title="The day" if len(won) > 1 else "The fight",
        headline=headline,
        result=run,
        grids=grids,
        charts=charts,
        notes=notes(setup, [run]),
        runs=[("as it stands", run)],
    )
