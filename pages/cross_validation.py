from chalkstep.lessons.cross_validation import LESSON
from chalkstep.ui.lesson_page import show

show(LESSON)
