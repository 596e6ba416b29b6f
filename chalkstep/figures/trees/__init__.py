"""Pictures of any one tree, alone or in an ensemble: of classes, of numbers or of gradients.

Fit it on rows of `data.table` and `data.y`, so that it knows the features' names. For a tree on
residuals, pass a Dataset whose task is "regress" and whose `y` holds them.
"""
