from chalkstep.lessons.multiclass import LESSON
from chalkstep.ui.lesson_page import show

show(LESSON)
