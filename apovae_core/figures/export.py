"""A picture as a file's content."""

from apovae_core.figures.offline import offline_page
from apovae_core.figures.picture import Picture
from apovae_core.progress import Progress, silent

FORMATS = ("svg", "pdf", "png", "html")


def render(picture: Picture, file_format: str, progress: Progress = silent) -> bytes:
    if file_format == "html":
        return offline_page(picture, progress)
    from apovae_core.figures.printed import printed  # Matplotlib is slow to import

    return printed(picture, file_format)
