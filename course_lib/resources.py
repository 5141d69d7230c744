"""Where the package's own files are."""

from pathlib import Path


def folder(name: str) -> Path:
    """A folder that a wheel carries inside the package and a checkout keeps beside it."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name
