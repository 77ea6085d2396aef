"""The one exception that stands for a user's mistake."""

from collections.abc import Collection

from pydantic import ValidationError


class UserError(ValueError):
    """Bad input. The message names the cause in one line and is fit to show as it is."""


def require_between(name: str, value: float | None, low: float, high: float) -> None:
    if value is not None and not low <= value <= high:
        raise UserError(f"{name} must be from {low:,} to {high:,}, not {value}.")


def require_one_of(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise UserError(f"There is no {name} {value!r}. Choose from {', '.join(choices)}.")


def first_problem(error: ValidationError) -> str:
    problem = error.errors()[0]
    where = ".".join(map(str, problem["loc"]))
    message = problem["msg"].removeprefix("Value error, ")
    return f"{where}: {message}" if where else message
