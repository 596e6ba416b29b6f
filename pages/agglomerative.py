from chalkstep.lessons.agglomerative import LESSON
from chalkstep.ui.lesson_page import show

show(LESSON)
