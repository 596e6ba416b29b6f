from chalkstep.lessons.kernel_trick import LESSON
from chalkstep.ui.lesson_page import show

show(LESSON)
