from chalkstep.lessons.dbscan import LESSON
from chalkstep.ui.lesson_page import show

show(LESSON)
