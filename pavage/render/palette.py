"""The colours of pictures and pages."""

from __future__ import annotations

INK, PAPER, FREE, HOLE_COLOUR, GRID = "#22303c", "#ffffff", "#f6f3ec", "#3d4852", "#d5d0c4"
FAINT, EDGE = "#67727d", "#98a1aa"  # coordinates, and the edges of a graph
RED, BLUE = "#d1342f", "#1f6fb5"
BLUES = ("#dbe7f3", "#c0d5ea", "#a1c0e0", "#7fa9d4", "#5c91c6", "#3d78b3", "#245f9c", "#12467d")
SEAM_COLOURS = ("#7a3fb0", "#0d8577")  # by axis
REGION_COLOUR, REGION_NAME_COLOUR = "#8f7bbf", "#5a2390"
NEEDY, SCARCE, DARK = "#f09a8c", "#8dc0e6", "#c9b38f"  # cells of a certificate
DOMINO_COLOURS = ("#f5c86b", "#ee9a7c", "#8dc0e6", "#9bd3a5", "#c9aee3", "#e8b4cf")
DOMINO_ORDER = (1, 0, 2)  # the axis along which each pair of those colours lies
CUBE_TONES = ("#9cbbdd", "#eaf1f8", "#5f8bbd")  # of lozenges, by direction
PALE = "#fdf3d8"  # tiles under numbers, or among fills
PIECE_COLOURS = (
    *DOMINO_COLOURS,
    *("#7fd1cb", "#d6dd7a", "#c7a887", "#a4aef0", "#f2a3a3", "#b9c4cc", "#ffe59a", "#6fb98f"),
)
# On the plane. Colours that meet differ in lightness, so nobody needs to tell hues apart.
MIDDLE_COLOUR, PERIOD_COLOUR = "#dd6420", "#f0a030"
CORONA_COLOURS = ("#fbe7ad", "#6fb0dd", "#dcefe0", "#b192cc", "#fadfe3", "#52b79d")  # outwards
REPEAT_COLOURS = ("#e9f0f8", "#cddff0", "#f7f9fb", "#b7d0e8")  # tiles outside the period
NAMED_COLOURS = {  # for a piece with such a word in its name; they index PIECE_COLOURS
    "orange": 0,
    "red": 1,
    "blue": 2,
    "green": 3,
    "purple": 4,
    "pink": 5,
    "cyan": 6,
    "brown": 8,
    "grey": 11,
    "gray": 11,
    "yellow": 12,
}

_LUMA = (0.299, 0.587, 0.114)  # how bright red, green and blue look
_BLACK_BELOW, _WHITE_ABOVE = 112, 240  # so that ink, RED and BLUE print black, and FREE white


def channels(colour: str) -> tuple[int, ...]:
    return tuple(bytes.fromhex(colour[1:]))


def blend(start: str, end: str, share: float) -> str:
    pairs = zip(channels(start), channels(end), strict=True)
    return "#" + bytes(round(low + share * (high - low)) for low, high in pairs).hex()


def vivid(colour: str) -> str:
    """A pale colour made stronger, so that it stands out from the pale ones."""
    return "#" + bytes(max(255 - round(1.5 * (255 - part)), 40) for part in channels(colour)).hex()


def grey(colour: str) -> str:
    """The colour in a black and white picture."""
    level = round(sum(weight * part for weight, part in zip(_LUMA, channels(colour), strict=True)))
    level = 0 if level < _BLACK_BELOW else 255 if level > _WHITE_ABOVE else level
    return "#" + f"{level:02x}" * 3


def greys(count: int) -> list[str]:
    """So many greys, as far apart as leaves black text readable on each. The darkest is first."""
    if count == 1:
        return ["#bfbfbf"]
    return [blend("#8c8c8c", "#dedede", rank / (count - 1)) for rank in range(count)]
