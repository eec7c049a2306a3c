"""Results of `simulate` in words, grids and charts."""

from collections.abc import Sequence
from math import hypot

from houserule.content.records import STATS
from houserule.engine.command import Result
from houserule.lab.findings import Chart, Findings, Grid
from houserule.lab.odds import percent
from houserule.lab.plan import MOST_ROUNDS, Setup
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
_MOST_NAMED = 16
# A smaller change would be shown as 0.0 points.
_LEAST_CHANGE = 0.0005


def chance(share: float) -> str:
    # The solver's sums are a few roundings away from 1.
    return percent(round(share, 12))


def win(run: Result) -> str:
    return chance(run["win"]) + ("" if run["exact"] else f" ±{_margin(run['margin'])}")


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
                run["verdict"],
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


def notes(setup: Setup, runs: Sequence[Result]) -> list[str]:
    """How the runs were made. The tactics are those of the first."""
    said = [_method(run) for run in runs if not run["exact"]]
    if any(run["exact"] for run in runs):
        said.append("A win with no ± was solved exactly." if said else "Solved exactly.")
    if wider := [name for run in runs for name in run["keyed_by"]]:
        said.append(f"Rules here depend on {listing(dict.fromkeys(wider))}, which the lab's tables follow.")
    said.append(f"{_INITIATIVE[setup.initiative]}, and {_TARGETS[setup.targets]}.")
    if setup.day:
        said.append(f"The day is {', '.join(setup.day)}. A win is a win of every fight.")
    said += [
        f"{name}: {pc['tactic']}" + (" (the default; `tactic` changes it)." if pc["default_tactic"] else ".")
        for name, pc in runs[0]["pcs"].items()
    ]
    refused = {(each["name"], each["verb"]): each["reason"] for run in runs for each in run["refused"]}
    said += [f"{name}'s {_INSTEAD[verb]}: {reason}" for (name, verb), reason in refused.items()]
    always = "GM intrusions, rerolls, movement and recoveries during a fight"
    left_out = dict.fromkeys(thing for run in runs for thing in run["left_out"])
    more = len(left_out) - _MOST_NAMED
    shown = [*left_out][:_MOST_NAMED] + [f"{more} more"] * (more > 0)
    return [*dict.fromkeys(said), f"Not played: {'; '.join([always, *shown])}."]


def _method(run: Result) -> str:
    drawn = f"Sampled from {run['fights']:,} fights with seed={run['seed']}; ± is the 95% interval."
    if run["method"] == "engine":
        return f"{drawn} They were played command by command, as {run['because']}."
    return drawn + (
        f" The duel is too large to solve exactly, as {run['because']}." if run["because"] else ""
    )


def tell_fight(run: Result, setup: Setup) -> Findings:
    rest = [f"lose {chance(run['loss'])}"]
    rest += (
        [f"are still at it after {MOST_ROUNDS} rounds in {chance(run['draw'])}"] if run["draw"] > 1e-6 else []
    )
    headline = (
        f"{run['verdict'].title()}: the PCs {listing([f'win {win(run)}', *rest])}, "
        f"in {run['rounds']:.1f} rounds on average. "
        f"Someone is down in {chance(run['any_down'])}, and dead in {chance(run['any_dead'])}."
    )
    runs = [("Chance", run)]
    grids, charts = [afterwards("Afterwards", run)], [outcomes_chart(runs), rounds_chart(runs)]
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
