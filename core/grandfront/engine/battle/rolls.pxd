from grandfront.engine.battle.board_battle cimport BoardBattle


cdef fire(BoardBattle battle)
