from copy import deepcopy
from zoneinfo import ZoneInfo


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


paris = ZoneInfo("Europe/Paris")
show(
    lambda: (paris, paris.key, paris is ZoneInfo(key="Europe/Paris"), deepcopy(paris) is paris),
    lambda: paris is ZoneInfo.no_cache("Europe/Paris"),
    lambda: (ZoneInfo.clear_cache(), paris is ZoneInfo("Europe/Paris")),
    lambda: ZoneInfo("Nowhere/Town"),
    lambda: ZoneInfo("../outside"),
    lambda: ZoneInfo("/absolute"),
    lambda: ZoneInfo("a//b"),
    lambda: ZoneInfo(1),
)
