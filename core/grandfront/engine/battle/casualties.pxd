from grandfront.engine.battle.board_battle cimport Field


cdef assign_hits(Field field)
