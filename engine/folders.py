"""Where per-user files live. SFSTUDIO_HOME moves them all into one folder."""

import os
from pathlib import Path

import platformdirs

_APPLICATION = "shadowfrag-studio"


def cache_folder() -> Path:
    """For what can be made again."""
    home = os.environ.get("SFSTUDIO_HOME")
    return Path(home, "cache") if home else platformdirs.user_cache_path(_APPLICATION)


def data_folder() -> Path:
    """For settings, recovery files and the starter project."""
    home = os.environ.get("SFSTUDIO_HOME")
    return Path(home, "data") if home else platformdirs.user_data_path(_APPLICATION)
