"""`list` and `rules`: what is installed, and what a ruleset holds."""

import json
from argparse import Namespace
from typing import Any

from grandfront import Rules
from grandfront.cli.arguments import rules_of
from grandfront.cli.descriptions import print_techs
from grandfront.cli.provenance import OURS, dagger, figures_json, print_figures
from grandfront.cli.steps import effects_json, print_effects, print_steps, steps_json
from grandfront.cli.tables import print_table
from grandfront.descriptions.cards import combat_stats
from grandfront.rules.loading.discovery import catalogue, entry_points
from grandfront.rules.world import World


def installed(args: Namespace) -> dict[str, Any]:
    games, variants, bots = catalogue("game"), catalogue("variant"), list(entry_points("bot"))
    if not args.json:

        def about(entry: dict[str, Any]) -> str:
            return f"Cannot be used: {entry['error']}" if "error" in entry else entry["summary"]

        print_table("Games", ["name", "about"], [(game["name"], about(game)) for game in games])
        rows = [(each["name"], ", ".join(each.get("games", ["-"])) or "any game", about(each)) for each in variants]
        if rows:
            print_table("Variants", ["name", "for", "about"], rows)
        else:
            print("No variants are installed.\n")
        print("Bots:", ", ".join(bots))
    return {"games": games, "variants": variants, "bots": [{"name": name} for name in bots]}


def _changes(chosen: Rules) -> dict[str, dict[str, Any]]:
    """For each unit, the stats that differ from the plain game, with the value that they have there."""
    plain, stats = chosen._plain().units, chosen._ruleset.world.tree["stats"]
    changes = {}
    for name, unit in chosen.units.items():
        usual = {stat: entry["default"] for stat, entry in stats.items()} | plain.get(name, {})
        changed = {stat: usual.get(stat) for stat, value in unit.items() if usual.get(stat) != value}
        changed |= {stat: value for stat, value in usual.items() if value and stat not in unit}
        if changed:
            changes[name] = changed
    return changes


def _columns(world: World) -> list[str]:
    values = combat_stats(world)
    derived = ["hit_points"] * ("attack" not in values)
    return list(dict.fromkeys(["domain", "cost", *values, *derived, "move"]))


def _traits(world: World) -> list[str]:
    columns = _columns(world)
    return [stat for stat, entry in world.tree["stats"].items() if stat not in columns and not entry.get("best_of")]


def _unit_row(world: World, name: str, unit: dict[str, Any], was: dict[str, Any]) -> list[str]:
    stats, ours = world.tree["stats"], {stat: dagger(world, "units", name, stat) for stat in (*unit, *was)}
    model = world.unit_type(name).like

    def trait(stat: str) -> str:
        value = unit.get(stat, False)
        text = stat if value is True else f"not {stat}" if value is False else f"{stat} {value}"
        return text + ours[stat] + "*" * (stat in was)

    def figure(stat: str) -> str:
        extra = "".join(f" + {n} {key}" for key, n in unit.get("also_costs", {}).items()) * (stat == "cost")
        return f"{unit[stat]}{extra}{ours[stat]}" + (f"* (was {was[stat]})" if stat in was else "")

    own = world.tree["units"][name] if model else unit
    if "domain" in was:
        name, was = f"{name}*", {}
    unusual = [stat for stat in _traits(world) if stat in was or (stat in own and unit[stat] != stats[stat]["default"])]
    gone = [stat for stat in was if stat not in unit and stat != "also_costs"]
    return [
        name,
        *map(figure, _columns(world)),
        ", ".join([*[f"like {model}"] * bool(model), *map(trait, unusual + gone)]),
    ]


def rules(args: Namespace) -> dict[str, Any]:
    chosen = rules_of(args)
    ruleset, units, changes = chosen._ruleset, chosen.units, _changes(chosen)
    stats, figures = ruleset.world.tree["stats"], figures_json(ruleset.world)
    battles, effects = steps_json(ruleset), effects_json(ruleset)
    options = [
        {"name": name, "value": value, "summary": ruleset.selection.declared_options[name].summary}
        for name, value in chosen.options.items()
    ]
    if not args.json:
        if file := ruleset.file:
            print(f"{file.name}: {file.summary} {file.credit}".rstrip(), end="\n\n")
        for source in ruleset.sources:
            rows = [
                (rule["id"], "on" if rule["enabled"] else f"off ({rule['why_off']})", rule["summary"])
                for rule in chosen.rules
                if rule["source"] == source.name
            ]
            print_table(
                f"{source.name}: {source.about.summary} {source.about.credit}", ["rule", "state", "summary"], rows
            )
        shown = [(each["name"], json.dumps(each["value"], ensure_ascii=False), each["summary"]) for each in options]
        print_table("Options (--set NAME=VALUE)", ["option", "value", "summary"], shown)
        title = "Units" + f" (* differs from plain {chosen.game})" * bool(changes)
        title += f" ({OURS} ours, not sourced)" * bool(figures)
        table = [_unit_row(ruleset.world, name, unit, changes.get(name, {})) for name, unit in units.items()]
        print_table(title, ["unit", *_columns(ruleset.world), "traits"], table)
        traits = [(stat, stats[stat].get("summary", "")) for stat in _traits(ruleset.world)]
        print_table("Stats", ["trait", "meaning"], traits)
        print_techs(chosen.describe()["techs"])
        print_steps(battles)
        print_effects(effects)
        print_figures(ruleset.world)
    described = {"game": chosen.game, "rules": chosen.rules, "options": options, "units": units}
    return described | {"changed_from": changes, "figures": figures, "battles": battles, "effects": effects}
