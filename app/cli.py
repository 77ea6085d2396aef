"""The `apovae` command: the core's commands, and `app`."""

import os
import socket
from pathlib import Path
from typing import Annotated

from typer import Option

from apovae_core.cli.commands import commands
from apovae_core.cli.output import remark, run
from apovae_core.errors import UserError

_LAUNCHER = Path(__file__).with_name("launcher.py")
_EVERY_ADDRESS = ("0.0.0.0", "::", "")


@commands.command()
def app(
    port: Annotated[
        int | None, Option(min=1, max=65535, help="By default 8501, or the next that is free.")
    ] = None,
    host: Annotated[str, Option(help="The address to listen on.")] = "localhost",
    no_browser: Annotated[bool, Option("--no-browser", help="Do not open a browser.")] = False,
    public: Annotated[
        bool,
        Option("--public", help="Keep visitors apart, within limits. Implied by any other host."),
    ] = False,
    allowed_host: Annotated[
        list[str] | None, Option(help="Another name by which visitors reach the app.")
    ] = None,
    base_path: Annotated[str, Option(help="Serve under this path, behind a proxy.")] = "",
) -> None:
    """Open the explorer in a browser."""
    from streamlit.web.cli import main as streamlit

    from apovae.app import hosting

    _check_address(host, port)
    is_local = host in hosting.LOOPBACK
    # A server on a network cannot know its own names, unless it is told them.
    names = allowed_host or ([] if is_local else ["*"])
    flags = [
        f"--server.address={host}",
        # Or Streamlit would ask another host for this machine's public address.
        f"--browser.serverAddress={'localhost' if host in _EVERY_ADDRESS else host}",
        f"--server.baseUrlPath={base_path.strip('/')}",
        *(f"--server.allowedHosts={name}" for name in (*hosting.LOOPBACK, host, *names)),
        *([f"--server.port={port}"] if port else []),
        *(["--server.headless=true"] if no_browser else []),
    ]
    if public or not is_local or hosting.is_asked_to_be_public():
        os.environ[hosting.PUBLIC_VARIABLE] = "1"
        flags.append(f"--server.maxUploadSize={hosting.MODEL_MEGABYTES}")
        flags.append(f"--server.maxMessageSize={hosting.MESSAGE_MEGABYTES}")
        training = "needs the password" if hosting.password() else "is off"
        remark(f"The app is public. Training {training}: see {hosting.PASSWORD_VARIABLE}.")
    streamlit(["run", os.fspath(_LAUNCHER), *flags], prog_name="streamlit")


def _check_address(host: str, port: int | None) -> None:
    """Streamlit would meet a bad address with a traceback."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port or 0), family=family).close()
    except OSError as error:
        raise UserError(f"Cannot listen on {host}: {error.strerror}.") from error


def main() -> None:
    run(commands)
