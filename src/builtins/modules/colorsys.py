"""Conversions between RGB and the YIQ, HLS and HSV colour spaces. Coordinates run from 0 to 1."""

type _Color = tuple[float, float, float]


def rgb_to_yiq(r: float, g: float, b: float) -> _Color:
    luma = 0.30 * r + 0.59 * g + 0.11 * b
    red, blue = r - luma, b - luma
    return luma, 0.74 * red - 0.27 * blue, 0.48 * red + 0.41 * blue


def yiq_to_rgb(y: float, i: float, q: float) -> _Color:
    # The inverse of the matrix above.
    rows = (
        (0.9468822170900693, 0.6235565819861433),
        (-0.27478764629897834, -0.6356910791873801),
        (-1.1085450346420322, 1.7090069284064666),
    )
    return tuple([min(max(y + by_i * i + by_q * q, 0.0), 1.0) for by_i, by_q in rows])


def _hue(r: float, g: float, b: float) -> float:
    """Of a colour that is not grey."""
    channels = (r, g, b)
    high = max(channels)
    shortfalls = [(high - channel) / (high - min(channels)) for channel in channels]
    leader = channels.index(high)
    sixths = 2.0 * leader + shortfalls[leader - 1] - shortfalls[leader - 2]
    return sixths / 6.0 % 1.0


def rgb_to_hls(r: float, g: float, b: float) -> _Color:
    high, low = max(r, g, b), min(r, g, b)
    lightness = (high + low) / 2.0
    if high == low:
        return 0.0, lightness, 0.0
    room = high + low if lightness <= 0.5 else 2.0 - high - low
    return _hue(r, g, b), lightness, (high - low) / room


def hls_to_rgb(h: float, l: float, s: float) -> _Color:
    if s == 0.0:
        return l, l, l
    high = l * (1.0 + s) if l <= 0.5 else l + s - l * s
    low = 2.0 * l - high

    def channel(turn: float) -> float:
        if 1 / 6 <= turn < 0.5:
            return high
        if turn >= 2 / 3:
            return low
        return low + (high - low) * (turn if turn < 0.5 else 2 / 3 - turn) * 6.0

    return tuple([channel((h + offset) % 1.0) for offset in (1 / 3, 0.0, -1 / 3)])


def rgb_to_hsv(r: float, g: float, b: float) -> _Color:
    high, low = max(r, g, b), min(r, g, b)
    return (0.0, 0.0, high) if high == low else (_hue(r, g, b), (high - low) / high, high)


def hsv_to_rgb(h: float, s: float, v: float) -> _Color:
    if s == 0.0:
        return v, v, v
    sector = int(h * 6.0)
    progress = h * 6.0 - sector
    low, falling, rising = (v * (1.0 - s * part) for part in (1.0, progress, 1.0 - progress))
    # Red's level in each sector. Green follows two sectors behind, and blue four.
    levels = (v, falling, low, low, rising, v)
    return tuple([levels[(sector - lag) % 6] for lag in (0, 2, 4)])
