from chalkstep.lessons.svm import LESSON
from chalkstep.ui.lesson_page import show

show(LESSON)
