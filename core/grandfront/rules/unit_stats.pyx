"""The stats of a unit type."""

DOMAINS = ("land", "air", "sea", "fixed")


cdef class Stats:
    """One unit type's numbers for one power: an attribute for each declared stat.

    Compiled rules read those in the .pxd as C numbers, which are 0 where a game does not declare the stat.
    """

    def __cinit__(self, values, frozenset changes not None = frozenset()):
        self._changes = changes
        vars(self).update(values)
        stat = {name: value for name, value in dict(values).items() if value is not None}.get
        self.domain = DOMAINS.index(stat("domain", "fixed"))
        self.move = stat("move", 0)
        self.combat_extra, self.noncombat_extra = stat("combat_extra", 0), stat("noncombat_extra", 0)
        self.bulk, self.holds, self.berths = stat("bulk", 0), stat("holds", 0), stat("berths", 0)
        self.per_transport, self.attack, self.bombard = stat("per_transport", 0), stat("attack"), stat("bombard")
        self.casualty, self.combat_move = stat("casualty"), stat("combat_move")
        self.keeps_damage, self.blitz, self.follows_blitz = stat("keeps_damage"), stat("blitz"), stat("follows_blitz")
        self.passes, self.lurks, self.evades_aa = stat("passes"), stat("lurks"), stat("evades_aa")
        self.carrier_based, self.rides = stat("carrier_based"), stat("rides")
        self.second_phase, self.loads_under_fire = stat("second_phase"), stat("loads_under_fire")

    def __setattr__(self, name, value):
        raise AttributeError("stats are fixed once a ruleset is loaded")

    def __repr__(self):
        return f"<Stats of {self.name}>"

    def __reduce__(self):
        return type(self), (vars(self), self._changes)
