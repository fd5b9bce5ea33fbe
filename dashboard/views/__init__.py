"""A module for each page, or a folder if it has parts of its own: query, figure, `st` call.

The folder is not named `pages`: Streamlit would run its files directly on a first visit by link.
"""
