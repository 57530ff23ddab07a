import colorsys

for colour in [(0, 0, 0), (1, 1, 1), (1, 0, 0), (0.2, 0.4, 0.9), (0.9, 0.1, 0.5), (0.45, 0.8, 0.3), (0.6, 0.6, 0.1)]:
    for space in ("yiq", "hls", "hsv"):
        print(getattr(colorsys, f"rgb_to_{space}")(*colour), getattr(colorsys, f"{space}_to_rgb")(*colour))
