"""Tools that open a small part of the host to scripts: one folder, some hosts, some variables."""

from cloche.grants._env import Env
from cloche.grants._files import Files
from cloche.grants._http import Http

__all__ = ["Env", "Files", "Http"]
