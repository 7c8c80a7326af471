"""Where to put the labels of a scatter plot so that they cover neither points nor one another."""

import unicodedata

import numpy as np

from wordlikeness.analysis.coding import Floats

POINT_RADIUS = 4.0
# Right, left, above and below first; then the directions between.
ANGLES = np.radians([0, 180, 90, 270, 45, 135, 315, 225, 22, 158, 338, 202, 68, 112, 292, 248])
DISTANCES = (5.5, 13.0, 21.0, 30.0, 42.0)


def text_width(text: str, font_size: float) -> float:
    """An estimate: the font is the viewer's."""
    wide = [
        letter in "mwMW" or unicodedata.east_asian_width(letter) in "WF"
        for letter in text
        if not unicodedata.combining(letter)
    ]
    return font_size * (0.56 * len(wide) + 0.36 * sum(wide))


def place_labels(
    points: Floats, labels: list[str], size: tuple[float, float], font_size: float
) -> tuple[Floats, Floats]:
    """Each label's centre, and where a line from its point should meet it, in pixels.

    A label takes the nearest free place, the most crowded points choosing first. The centre is NaN
    if the label is empty or finds no room; the line's end is NaN if the label is next to its point.
    """
    direction = np.tile(np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]), (len(DISTANCES), 1))
    distance = np.repeat(DISTANCES, len(ANGLES))[:, None]
    outwards = direction / np.abs(direction).max(axis=1, keepdims=True)
    taken, taken_half = points, np.full(points.shape, POINT_RADIUS)
    centres, ends = np.full(points.shape, np.nan), np.full(points.shape, np.nan)
    wanted = [row for row, label in enumerate(labels) if label]
    crowd = {row: (np.abs(points - points[row]).max(axis=1) < 25).sum() for row in wanted}
    for row in sorted(wanted, key=lambda row: -crowd[row]):
        half = np.array([text_width(labels[row], font_size) / 2 + 0.5, font_size / 2 + 0.5])
        edge = points[row] + direction * distance
        centre = edge + outwards * half
        covers = (np.abs(centre[:, None] - taken) < half + taken_half).all(axis=2).any(axis=1)
        inside = ((centre >= half) & (centre <= np.array(size) - half)).all(axis=1)
        # Without a line to it, a label must be clearly nearer its own point than any other.
        gaps = np.linalg.norm(np.maximum(np.abs(centre[:, None] - points) - half, 0), axis=2)
        rivals = (gaps < gaps[:, [row]] + 2.5).sum(axis=1) > 1
        ambiguous = rivals & (distance[:, 0] == DISTANCES[0])
        if not (free := np.flatnonzero(inside & ~covers & ~ambiguous)).size:
            continue
        # A line that runs through another point would seem to name that one.
        path = np.linspace(points[row], edge[free], 6)[2:, :, None]
        others = np.delete(points, row, axis=0)
        others = others[np.abs(others - points[row]).max(axis=1) < DISTANCES[-1]]
        crosses = (
            np.abs(path - others).max(axis=3).min(axis=(0, 2), initial=np.inf) < POINT_RADIUS - 1
        )
        place = free[np.argmin(crosses)]
        centres[row] = centre[place]
        taken, taken_half = np.vstack([taken, centre[place]]), np.vstack([taken_half, half])
        if distance[place, 0] > DISTANCES[0]:
            ends[row] = edge[place]
            line = np.linspace(points[row], edge[place], 8)  # later labels keep off it
            taken, taken_half = np.vstack([taken, line]), np.vstack([taken_half, np.ones((8, 2))])
    return centres, ends
