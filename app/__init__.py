"""The Streamlit app: its launcher, decode socket, disk and shared widgets."""
