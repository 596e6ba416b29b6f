"""Built-in data sets, the table reader, and the preparing of rows for a lesson."""
