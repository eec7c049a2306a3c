"""Building characters, and what they choose at each new tier."""

from houserule.systems.cypher.building.asking import Question, answer_line, questions, waiting
from houserule.systems.cypher.building.commands import Build, Choose
from houserule.systems.cypher.building.customizing import Customize
from houserule.systems.cypher.building.draws import Draw

__all__ = ["COMMANDS", "Question", "answer_line", "questions", "waiting"]

COMMANDS = (Build, Choose, Customize, Draw)
