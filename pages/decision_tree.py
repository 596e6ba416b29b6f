from chalkstep.lessons.decision_tree import LESSON
from chalkstep.ui.lesson_page import show

show(LESSON)
