"""Pieces of XML to add to the small game."""

LATER_RULES = 'name="WW2V2"', 'name="WW2V3"'


def attachment(kind, target, foreach="", **options):
    inner = "".join(f'<option name="{name}" value="{value}"/>' for name, value in options.items())
    head = f'name="{kind.lower()}Attachment" attachTo="{target}" javaClass="{kind}Attachment" foreach="{foreach}"'
    return f"<attachment {head}>{inner}</attachment>"


def variable(name, *elements):
    return f'<variable name="{name}">' + "".join(f'<element name="{each}"/>' for each in elements) + "</variable>"


def placement(count, unit, territory, owner=None):
    owned = f'owner="{owner}"' if owner else ""
    return f'<unitPlacement unitType="{unit}" territory="{territory}" quantity="{count}" {owned}/>'


def switches(*names):
    return "".join(f'<property name="{name}" value="true"/>' for name in names)
