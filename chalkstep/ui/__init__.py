"""The Streamlit shell, the controls, and the Python side of the player."""
