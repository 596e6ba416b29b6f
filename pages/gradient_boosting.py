from chalkstep.lessons.gradient_boosting import LESSON
from chalkstep.ui.lesson_page import show

show(LESSON)
