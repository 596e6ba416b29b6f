from chalkstep.ui.data_page import show

show()
