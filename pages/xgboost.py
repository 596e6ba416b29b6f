from chalkstep.lessons.xgboost import LESSON
from chalkstep.ui.lesson_page import show

show(LESSON)
