"""`python -m apovae_core`: every command but `app`, where Streamlit is absent."""

from apovae_core.cli.commands import commands
from apovae_core.cli.output import run

run(commands)
