"""One module or package for each lesson that has exercises."""
