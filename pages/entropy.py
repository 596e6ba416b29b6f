from chalkstep.lessons.entropy import LESSON
from chalkstep.ui.lesson_page import show

show(LESSON)
