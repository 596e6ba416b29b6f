from chalkstep.lessons.kmeans import LESSON
from chalkstep.ui.lesson_page import show

show(LESSON)
