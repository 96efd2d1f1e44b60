from grandfront.engine.battle.board_battle cimport BoardBattle


cdef assign_hits(BoardBattle battle)
