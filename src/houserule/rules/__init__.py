"""The rules that ship with Houserule: their files, and the procedures that a few of them need."""

from pathlib import Path

from houserule.engine.library import Library
from houserule.systems.cypher.system import CYPHER
from houserule.systems.two_d10.system import TWO_D10

LIBRARY = Library(Path(__file__).parent, (CYPHER, TWO_D10), ())
