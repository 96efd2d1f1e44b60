# cython: binding=False
"""The stats that compiled rules read, as C numbers."""

DOMAINS = ("land", "air", "sea", "fixed")


cdef class Traits:
    """The base of `Stats`. Python sees none of it, and a stat that a game does not declare is 0."""

    def __cinit__(self, values):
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

    def __reduce__(self):
        return type(self), (vars(self),)
