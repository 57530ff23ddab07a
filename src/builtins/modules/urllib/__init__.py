"""URLs. Only `urllib.parse` exists, since a sandbox has no network."""
