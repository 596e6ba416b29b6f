from chalkstep.lessons.knn import LESSON
from chalkstep.ui.lesson_page import show

show(LESSON)
