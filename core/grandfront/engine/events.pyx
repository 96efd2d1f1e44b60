"""What happened, for narration and animation."""

from collections.abc import Mapping

cimport cython

from grandfront.kernels.support.item cimport Item


cdef enum:
    MOST_DEPTH = 200  # so that data which holds itself cannot overflow the C stack


cdef as_plain(value, int depth):
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, Item):
        return (<Item> value).name
    if depth > MOST_DEPTH:
        raise RecursionError("the data is nested too deeply")
    if isinstance(value, dict) or not isinstance(value, (list, tuple)) and isinstance(value, Mapping):
        return {as_plain(key, depth + 1): as_plain(member, depth + 1) for key, member in value.items()}
    return [as_plain(member, depth + 1) for member in value]


cpdef plain(value):
    """A copy of a value as JSON holds it, with names in place of spaces, powers and the like."""
    return as_plain(value, 0)


@cython.final
cdef class Event:
    """`text` is empty where another event tells the story. `audience` is None unless the event is secret."""

    __match_args__ = ("kind", "text", "data", "audience")

    def __init__(self, kind, text, data, audience=None):
        self.kind, self._data, self.audience = kind, plain(data), audience
        self.text = text[:-1] if text.endswith("..") else text  # it may end with a name such as "Karelia S.S.R."

    @property
    def data(self):
        """A fresh copy each time, since copies of a game share their events."""
        return plain(self._data)

    def __reduce__(self):
        return Event, (self.kind, self.text, self.data, self.audience)

    def __eq__(self, other):
        if not isinstance(other, Event):
            return NotImplemented
        cdef Event that = other
        return (self.kind, self.text, self._data, self.audience) == (that.kind, that.text, that._data, that.audience)

    def __repr__(self):
        return f"Event(kind={self.kind!r}, text={self.text!r}, data={self._data!r}, audience={self.audience!r})"

    def __str__(self):
        return self.text

    def to_json(self):
        return {"kind": self.kind, "text": self.text, **self.data}
