from chalkstep.lessons.logistic_regression import LESSON
from chalkstep.ui.lesson_page import show

show(LESSON)
