"""Reads an action, as text or as data, against the question that it answers; and carries it out."""

from grandfront.engine.actions import action, field_readers, split_action
from grandfront.engine.questions import verbs_of
from grandfront.errors import GrandfrontError, IllegalAction, UnknownName
from grandfront.support.names import Names, brief


cdef find_verb(state, question, name):
    for verb in question.verbs if isinstance(name, str) else ():
        if verb.name == name:
            return verb
    verbs = verbs_of(state, question)
    try:
        return Names("action", verbs)(name)
    except UnknownName as failure:
        reason = f"{question.power} cannot {brief(name)} at this {question.kind} decision; it may: {', '.join(verbs)}"
        rule = state.rules.full_name("turn-sequence")
        raise IllegalAction("wrong-decision", rule, reason, failure.suggestions or verbs) from None


cdef dict read_fields(state, verb, str head, dict given):
    if head:
        first = next(iter(verb.fields), None)
        if first is None or first in given:
            raise GrandfrontError(f"{brief(head)} is out of place; write: {verb.usage}")
        given[first] = head
    for key in given:
        if key not in verb.fields:
            raise GrandfrontError(f"{verb.name} takes no {brief(key)}; write: {verb.usage}")
    cdef dict readers = field_readers(state.world), order = {}
    for key, kind in verb.fields.items():
        value = given.get(key)
        order[key] = value = None if value is None else readers[kind.rstrip("?")](value)
        if not value and (value == {} or (value is None and kind[-1] != "?")):
            raise GrandfrontError(f"{verb.name} needs {key!r}; write: {verb.usage}")
    return order


cpdef tuple read_action(state, question, given):
    try:
        name, head, fields = split_action(given)
        verb = find_verb(state, question, name)
        return verb, read_fields(state, verb, head, fields)
    except IllegalAction:
        raise
    except UnknownName as failure:
        raise IllegalAction("unknown-name", state.rules.full_name("names"), str(failure), failure.suggestions) from None
    except GrandfrontError as failure:
        raise state.refusal("unreadable", "actions", str(failure)) from None


def answer(state, question, given):
    """Carry out an action, and return it as the log keeps it."""
    verb, order = read_action(state, question, given)
    verb.perform(state, question.power, order)
    return action(verb.name, order)  # at once, since a rule may keep the order and change it
