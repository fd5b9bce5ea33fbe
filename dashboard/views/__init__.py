"""One module for each page: query, figure, `st` call.

The folder is not named `pages`: Streamlit would run its files directly on a first visit by link.
"""
