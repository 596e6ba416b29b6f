from chalkstep.lessons.random_forest import LESSON
from chalkstep.ui.lesson_page import show

show(LESSON)
