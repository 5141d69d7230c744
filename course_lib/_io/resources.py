"""Where the package's own files are."""

from pathlib import Path


def locate(name: str) -> Path:
    """A file or folder that a wheel carries inside the package and a checkout keeps beside it."""
    package = Path(__file__).parents[1]
    return package / name if (package / name).exists() else package.parent / name
