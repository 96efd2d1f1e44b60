from grandfront.engine.battle.board_battle cimport Field


cdef fire(Field field)
