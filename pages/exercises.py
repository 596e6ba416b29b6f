from chalkstep.ui.exercises_page import show

show()
