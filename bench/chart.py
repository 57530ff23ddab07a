"""Draws ratios as an SVG bar chart whose colours read on light and dark pages alike."""

import math
from html import escape

Panel = dict[str, list[float | str]]  # by case: for each series a ratio, or why there is none

COLOURS = ("#2f81f7", "#d97a1c", "#8b949e")
INK = "#737d8a"
PANEL_WIDTH, LABEL_WIDTH, PLOT_WIDTH = 440, 140, 240
TOP, BAR, GAP = 84, 10, 9
# Bars beyond this are cut, so that one outlier does not flatten the rest. Labels stay exact.
LONGEST = 6


def text(x: float, y: float, words: str, size: int = 12, attributes: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" font-size="{size}" {attributes}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    size = f'width="{width:.1f}" height="{height:g}"'
    return f'<rect x="{x:g}" y="{y:g}" {size} rx="1.5" fill="{colour}"/>'


def draw_panel(left: int, title: str, panel: Panel, step: int, most: int) -> list[str]:
    zero, scale, bottom = left + LABEL_WIDTH, PLOT_WIDTH / most, TOP + step * len(panel)
    parts = [text(zero, TOP - 14, title, 13, 'font-weight="600"')]
    for tick in range(most + 1):
        x = zero + tick * scale
        style = 'stroke-dasharray="4 3"' if tick == 1 else 'opacity="0.2"'
        parts.append(f'<path d="M{x:g} {TOP - 5}V{bottom}" stroke="{INK}" {style}/>')
        parts.append(text(x, bottom + 14, f"{tick}×", 11, 'text-anchor="middle"'))
    for index, (case, values) in enumerate(panel.items()):
        top = TOP + index * step
        parts.append(text(zero - 8, top + (step - GAP) / 2 + 4, case, 12, 'text-anchor="end"'))
        for series, value in enumerate(values):
            y, colour = top + series * BAR, COLOURS[series]
            if isinstance(value, str):
                parts.append(text(zero + 4, y + 8, value, 9, f'fill="{colour}"'))
                continue
            width = min(value, most) * scale
            parts.append(box(zero, y, width, BAR - 1, colour))
            label = f"{value:.2f}" + (" (cut)" if value > most else "")
            parts.append(text(zero + width + 4, y + 8, label, 9))
    return parts


def draw(title: str, series: list[str], panels: dict[str, Panel]) -> str:
    """Panels side by side on one scale, with a dashed line at 1."""
    values = [value for panel in panels.values() for row in panel.values() for value in row]
    ratios = [value for value in values if not isinstance(value, str)]
    most = min(LONGEST, math.ceil(max([2.0, *ratios])))
    step = BAR * len(series) + GAP
    width, height = PANEL_WIDTH * len(panels), TOP + step * max(map(len, panels.values())) + 24
    parts = [text(8, 20, title, 15, 'font-weight="600"')]
    for index, name in enumerate(series):
        parts += [box(8 + index * 130, 33, 10, 10, COLOURS[index])]
        parts += [text(23 + index * 130, 42, name)]
    for index, (name, panel) in enumerate(panels.items()):
        parts += draw_panel(index * PANEL_WIDTH, name, panel, step, most)
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        f' role="img" font-family="system-ui, sans-serif" fill="{INK}">'
    )
    return "\n".join([head, f"<title>{escape(title)}</title>", *parts, "</svg>\n"])
