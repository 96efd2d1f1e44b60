from grandfront.engine.state cimport Situation


cpdef list add_units(Situation state, army, owner, space)
cpdef remove_units(Situation state, units, why)
cpdef transform(Situation state, units, owner, into)
cpdef pass_turn_to(Situation state, power)
cpdef earn(Situation state, power, amount, why, resource)
cpdef bytes draw(Situation state, count, sides, tuple purpose)
