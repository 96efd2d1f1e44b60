"""Writes a ruleset's board and units as a TripleA game: enough for a map search and a plain land battle."""

from xml.etree.ElementTree import Element, SubElement, tostring

_PACKAGE = "games.strategy.triplea"


def _add(parent, tag, **attributes):
    texts = {key: str(value).lower() if isinstance(value, bool) else str(value) for key, value in attributes.items()}
    return SubElement(parent, tag, texts)


def _attach(attachments, kind, target, target_type, **options):
    java_class = f"{_PACKAGE}.attachments.{kind.title()}Attachment"
    attachment = _add(
        attachments, "attachment", name=f"{kind}Attachment", attachTo=target, javaClass=java_class, type=target_type
    )
    for name, value in options.items():
        _add(attachment, "option", name=name, value=value)


def _add_board(game, world):
    board = _add(game, "map")
    for space in world.spaces:
        _add(board, "territory", name=space, water=space.kind == "sea")
    for space in world.spaces:
        for near in space.neighbours:
            if near.index > space.index:
                _add(board, "connection", t1=space, t2=near)


def _add_attachments(game, world, units):
    attachments = _add(game, "attachmentList")
    for power in world.powers:
        _attach(attachments, "tech", power, "player", techCost=5)
    for name, stats in units.items():
        traits = {"isAir": stats["domain"] == "air", "isSea": stats["domain"] == "sea"}
        traits |= {"artillery": stats["supports"], "artillerySupportable": stats["supported"]}
        numbers = {"movement": stats["move"], "attack": stats["attack"], "defense": stats["defence"]}
        _attach(attachments, "unit", name, "unitType", **numbers, **{key: True for key in traits if traits[key]})
    for space in world.land:
        _attach(attachments, "territory", space, "territory", production=space.value)


def _add_set_up(game, view):
    set_up = _add(game, "initialize")
    owners, placements = _add(set_up, "ownerInitialize"), _add(set_up, "unitInitialize")
    for space in view.state.world.spaces:
        if space.original_owner:
            _add(owners, "territoryOwner", territory=space, owner=space.original_owner)
        for power, army in view.units(space.name).items():
            for unit, count in army.items():
                _add(placements, "unitPlacement", unitType=unit, territory=space, quantity=count, owner=power)


def game_xml(rules):
    view, game = rules.new_game(0).view(), Element("game")
    world = view.state.world
    _add(game, "info", name=f"Grandfront {rules.game}", version="1.0")
    _add(game, "loader", javaClass=f"{_PACKAGE}.TripleA")
    _add_board(game, world)
    _add(_add(game, "resourceList"), "resource", name="PUs")
    players = _add(game, "playerList")
    for power in world.powers:
        _add(players, "player", name=power, optional=False)
    for power in world.powers:
        _add(players, "alliance", player=power, alliance=power.side)
    types = _add(game, "unitList")
    for name in rules.units:
        _add(types, "unit", name=name)
    play = _add(game, "gamePlay")
    for name in ("battle", "move"):
        _add(play, "delegate", name=name, javaClass=f"{_PACKAGE}.delegate.{name.title()}Delegate", display=name)
    _add(_add(play, "sequence"), "step", name="battle", delegate="battle", player=world.powers[0])
    _add_attachments(game, world, rules.units)
    _add_set_up(game, view)
    return f'<?xml version="1.0"?>\n<!DOCTYPE game SYSTEM "game.dtd">\n{tostring(game, encoding="unicode")}\n'
