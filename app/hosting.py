"""Whether the app is open to strangers, and the limits that hold if it is. See docs/hosting.md."""

import os

import streamlit as st

LOOPBACK = ("localhost", "127.0.0.1", "::1")
PUBLIC_VARIABLE, PASSWORD_VARIABLE = "APOVAE_PUBLIC", "APOVAE_PASSWORD"
COOKIE = "apovae_visitor"

TEXT_MEGABYTES, TEXT_ROWS = 10, 20_000
MODEL_MEGABYTES = 50
MESSAGE_MEGABYTES = 16  # on any socket
VOTES_MEGABYTES = 10
IDLE_MINUTES = 30  # then a tab's text leaves the memory
KEPT_DAYS = 7  # then a visitor's models and votes leave the disk

# For each visitor. The disk sends a question at most every 8 ms.
QUESTION_RATE = "300 per second"
PAGE_RATE = "600 per minute"
UPLOAD_RATE = "20 per minute"
GUESS_RATE = "5 per minute"
BARRED_SECONDS = 30  # for a socket that has passed its rate or size
MOST_SOCKETS = 40  # a tab has two
# For all together, since anyone can pose as a new visitor.
ALL_GUESSES_RATE = "60 per minute"
ALL_SOCKETS = 1000


def is_asked_to_be_public() -> bool:
    return os.environ.get(PUBLIC_VARIABLE, "0") not in ("", "0")


def is_public() -> bool:
    return is_asked_to_be_public() or st.get_option("server.address") not in LOOPBACK


def password() -> str:
    return os.environ.get(PASSWORD_VARIABLE, "")
