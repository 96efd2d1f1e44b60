# cython: binding=False, nonecheck=True
"""The compiled half of `View`: a bot is given one for each action."""

from grandfront.kernels.sets cimport Item
from grandfront.kernels.situation cimport Situation, is_blank

from grandfront.play.secrecy import known_to


cdef class Sight:
    cdef public object state, power, waiting_for, decision, events

    def __init__(self, Situation state not None, Item viewer, decision, events):
        self.state = state if is_blank(state, state.rules.shape.secrets) else known_to(state, viewer)
        self.power = None if viewer is None else viewer.name
        self.waiting_for = None if decision is None else decision.power
        self.decision = decision if self.waiting_for == self.power else None
        self.events = events = tuple(events)
        for event in <tuple> events:
            if event.audience is not None:  # as few are
                self.events = tuple([each for each in events if each.audience is None or self.power in each.audience])
                break
