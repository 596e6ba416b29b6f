"""The app: what lies between the algorithms and the pages."""
