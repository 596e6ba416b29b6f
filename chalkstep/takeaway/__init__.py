"""Files to take away from a lesson: a page that plays alone, a script, and worksheets."""
