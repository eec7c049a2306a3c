"""Play fights by walking trees of tests. The kernel knows the order of turns, and no rule.

A fight is a row of integer cells: a header, then a slot for the table and one for each character. A move
has a tree, whose nodes test cells, roll dice and pick targets, and whose leaves write cells and queue further
moves. Where the tree ends too soon, the kernel returns, and is called again once the engine has grown it.

Its modules run as they stand on memoryviews, which check every index, or compiled on bare pointers. So they
keep to numbers and loops, and each function comes after those that it calls. This one says what is where.
"""

from typing import Annotated, Any

Ints = Annotated[Any, int]
Floats = Annotated[Any, float]

MOST_ROUNDS, ROUND_SECONDS = 100, 6
NEVER = 1 << 62
# The cells of a slot. A slot is known by the address of its first cell.
WIDTH = 32
TIMED, STATUS, GROUP, FLAGS, SELF, PLACE, NEXT, TAKEN, DEALT, SUFFERED, SHAPE, NUMBERS = range(12)
# After the Pools come TIMED pairs: the clock, and the place in the order, at which a condition runs out.
ENDINGS = NUMBERS + 3
TABLE, FIRST = WIDTH, 2 * WIDTH
# The cells of the header. Those from SCRATCH on mean nothing between two moves.
END, PHASE, ROUND, CLOCK, TURN, ACTING = range(NEXT)
CURSOR, OWED, SHUFFLED, ROSTER, BOUT, FELL, SCRATCH, DICE = range(NEXT + 1, NEXT + 9)
# The header heads the order of turns, as if it were a slot. Turns are TAKEN only while that is SHUFFLED.
HEAD = 0
BETWEEN, OPENING, FIGHTING = range(3)
# What GROUP holds for someone who is standing.
PC, ALLY, FOE = 1, 2, 3
# FLAGS. Those below PRESENT say which moves can affect a character or, in the table's slot, anyone.
WATCHES, TICKS, STARTS_TURN, OPENS_TURN, ENDS_TURN, STARTS_ROUND, STARTS_FIGHT = 1, 2, 4, 8, 16, 32, 64
PRESENT, IS_PC, IS_DEAD, TAKES_TURNS = 128, 256, 512, 1024
# From this bit on they hold the move with which a turn in a lane begins, if any.
OPENER = 11

# The moves that the kernel queues by itself. An odd one is dropped once a side is down.
ACTION, BEGIN, END_TURN, OWE, PASS_ROUND, SETTLE, START_ROUND, OPEN_TURN = 1, 2, 4, 6, 8, 10, 12, 14
ADVANCE = -2
# In place of an actor: each character whose flags meet those given in place of the other.
EACH = -1

NODE = 8
# The root of each tree is a branch of this node.
ROOTS, SHAPE_BITS = -1, 20
# A TEST or a SWITCH holds a cell, the range that it was first seen in, and the child for that range.
UNGROWN, SUM, ROLL, PICK, LEAF, TEST, SWITCH = range(7)
# What a leaf leaves to be worked out again.
RETIME, RECOUNT, REORDER, EVERYTHING = 1, 2, 4, 7
# The registers, which hold the slots that a tree is about. The first is the header's, and so is 0.
ACTOR, OTHER, PICKED = 1, 2, 3

# `work` holds the registers, and then all else that a fight needs besides its cells.
MOST_SLOTS = 256
MOVE, DEPTH, STEPS, DRAWN = range(MOST_SLOTS, MOST_SLOTS + 4)
PCS, PARTY, FOES, ALL_FLAGS, DUE_CLOCK, DUE_TURN = range(DRAWN + 1, DRAWN + 7)
STUCK, STUCK_AT, STARTED, DONE, TRIED, EDGES, PARTY_LIST = range(DUE_TURN + 1, DUE_TURN + 8)
FOE_LIST = PARTY_LIST + MOST_SLOTS
# The round in which each fight of the day ended.
ROUNDS = FOE_LIST + MOST_SLOTS
# The moves that wait, last first, each with its actor and its other.
STACK, DEEPEST = ROUNDS + 32, 54 * MOST_SLOTS
VALUES = STACK + DEEPEST + 6 * MOST_SLOTS
# The nodes of the last walk, if it was asked to keep them. STEPS counts them.
TRAIL, LONGEST_TRAIL = VALUES + MOST_SLOTS * WIDTH, 64
NOTED = TRAIL + LONGEST_TRAIL + 1
WORK = NOTED + 8
# How a function that plays returns.
GOING, WON, LOST, DRAW, GROW, FULL = range(6)
MOST_LOTS = 256
# A script's lot is on the very edge between two candidates, and must fall to the later one.
NUDGE = 1e-13

# `totals`: any down, any dead, wins by fight of the day, ends by round, and then a part for each slot.
ANY_DOWN, ANY_DEAD, WINS, ENDS, BY_SLOT = 0, 1, 2, 32, 160
MOST_STATUSES = 248
POOLS, STATUSES, SLOT_TOTALS = 2, 8, 256
