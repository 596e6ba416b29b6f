"""Built-in data sets, the table reader, and the preparing of rows for a lesson."""

from chalkstep.data.reading import read_table

__all__ = ["read_table"]
