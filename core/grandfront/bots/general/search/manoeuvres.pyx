"""Blitzes, strafes and blocks. Each is tried on a plan, and kept if it gains."""

from grandfront.bots.general.evaluation.threats cimport BARRED, Approach
from grandfront.bots.general.model cimport IS_FRIENDLY, IS_OPEN, IS_SEA, IS_TARGET, MAY_ATTACK, Model, Piece
from grandfront.bots.general.search.make_move cimport may_go, send
from grandfront.bots.general.search.plan cimport Mark, Post, are_alike, at, to_beat
from grandfront.rules.unit_stats cimport AIR, LAND, SEA


cdef int blitz(Plan plan, int target) except -1:
    """Try driving one unit through an empty territory, and on to each of its neighbours."""
    cdef Model m = plan.model
    cdef const Piece *unit
    cdef Mark start = plan.mark()
    cdef double most = to_beat(start)
    cdef int piece, edge, goal, best = -1, last = -1
    cdef Post post = at(-1), chosen
    post.mission = target
    for piece in range(m.on_board if not plan.appraiser.passing[target].hp else 0):
        unit = m.piece + piece
        if not (unit.kind.blitz and unit.orders[target] & MAY_ATTACK and unit.legs[target] == 1 < unit.steps):
            continue
        if last >= 0 and are_alike(plan, piece, last):
            continue
        last = piece
        for edge in range(m.board.starts[target], m.board.starts[target + 1]):
            goal = m.board.targets[edge]
            if unit.orders[goal] & MAY_ATTACK or m.flags[goal] & (IS_FRIENDLY | IS_OPEN) == IS_FRIENDLY | IS_OPEN:
                post.space = goal
                plan.put(piece, post)
                if plan.mark().total > most:
                    best, chosen, most = piece, post, plan.total
                plan.undo(start)
    return best >= 0 and plan.put(best, chosen)


cdef int withdraw(Plan plan, int target) except -1:
    """Call off the attack on a territory."""
    cdef const Piece *unit
    cdef int piece
    cdef Post post
    for piece in range(plan.model.on_board):
        unit, post = plan.model.piece + piece, plan.post[piece]
        if unit.kind.domain == AIR and post.mission == target:
            post.mission = -1
            plan.put(piece, post)
        elif unit.kind.domain == SEA and post.beach == target:
            send(plan, piece, unit.origin)
        elif unit.steps and post.ship < 0 and target in (post.space, post.mission):
            plan.put(piece, at(unit.origin))
    return 0


cdef int strafe(Plan plan, int target) except -1:
    """Try attacking from each neighbour with troops that are to retreat there, and with aircraft."""
    cdef Model m = plan.model
    cdef const Piece *unit
    cdef Mark best
    cdef int edge, piece, domain, troops
    cdef Post post = at(-1)
    post.mission = target
    for edge in range(m.board.starts[target], m.board.starts[target + 1]):
        post.space = m.board.targets[edge]
        if m.flags[post.space] & (IS_FRIENDLY | IS_SEA) != IS_FRIENDLY:
            continue
        best, troops = plan.mark(), 0
        for domain in (LAND, AIR):
            for piece in range(m.on_board if domain == LAND or troops > 1 else 0):
                unit = m.piece + piece
                if unit.kind.domain != domain or not unit.orders[target] & MAY_ATTACK:
                    continue
                if domain == AIR:
                    if plan.post[piece].mission >= 0 or not send(plan, piece, target):
                        continue
                elif unit.origin != post.space or plan.post[piece].ship >= 0:
                    continue
                else:
                    if not troops:
                        withdraw(plan, target)
                    if plan.post[piece].mission >= 0 or m.region[plan.post[piece].space].foe.hp > 0:
                        continue
                    troops += 1
                    plan.put(piece, post)
                if plan.mark().total > to_beat(best):
                    best = plan.mark()
        plan.undo(best)
    return 0


cdef int block(Plan plan, int space) except -1:
    """Try one unit in each space that is the enemy's only way to this one."""
    cdef const Approach *way
    cdef Mark start
    cdef int next = plan.threats.first_approach[space], gate, piece, best
    cdef double most
    while next >= 0:
        way = plan.threats.approach + next
        next, gate = way.next, way.gates[0]
        if way.gate_count != 1 or plan.threats.barrier[gate] == BARRED or plan.model.flags[gate] & IS_TARGET:
            continue
        start = plan.mark()
        best, most = -1, to_beat(start)
        for piece in range(plan.model.piece_count):
            if may_go(plan, piece, gate) and send(plan, piece, gate):
                if plan.mark().total > most:
                    best, most = piece, plan.total
                plan.undo(start)
        if best >= 0:
            send(plan, best, gate)
    return 0
