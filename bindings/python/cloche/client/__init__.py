"""Clients of `clochectl serve`. They need nothing outside the standard library."""

from cloche.client._clients import AsyncClient, Client
from cloche.client._outcomes import Cell, DaemonError, RequestTimeout, Unreachable

__all__ = ["AsyncClient", "Cell", "Client", "DaemonError", "RequestTimeout", "Unreachable"]
