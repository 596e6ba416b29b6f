from chalkstep.lessons.gmm import LESSON
from chalkstep.ui.lesson_page import show

show(LESSON)
