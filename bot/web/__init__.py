"""The Streamlit page of `simmer web`."""
