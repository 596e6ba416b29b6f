"""Pictures, tables and formulas that lessons share."""
