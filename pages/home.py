from chalkstep.ui.gallery import show

show()
