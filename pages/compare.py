from chalkstep.lessons.compare import LESSON
from chalkstep.ui.lesson_page import show

show(LESSON)
