"""Find installed fonts for the letters in a user's names, so that figures do not show boxes."""

from functools import lru_cache

from matplotlib import font_manager, rcParams
from matplotlib.axes import Axes
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text


def with_fonts(ax: Axes) -> Axes:
    """Give the words on these axes any further fonts that they need, and return the axes."""
    words = [word for word in ax.findobj(Text) if not word.get_text().isascii()]
    families = families_for("".join(word.get_text() for word in words))
    further = families[len(rcParams["font.family"]) :]
    for word in words:
        word.set_fontfamily(list(dict.fromkeys([*word.get_fontfamily(), *further])))
    return ax


def families_for(text: str) -> list[str]:
    """Return matplotlib's font families, followed by any others that this text needs.

    >>> families_for("Größe") == rcParams["font.family"]
    True
    """
    families = list(rcParams["font.family"])
    missing = {ord(letter) for letter in text if letter.isprintable()}
    for family in families:
        missing -= _letters(font_manager.findfont(font_manager.FontProperties(family=[family])))
    if not missing:
        return families
    offers = {
        font.name: missing & _letters(font.fname)
        for font in sorted(font_manager.fontManager.ttflist, key=lambda font: font.name)
        # A "last resort" font claims every letter, and draws a box for each.
        if font.style == "normal" and "lastresort" not in font.name.replace(" ", "").lower()
    }
    for name in sorted(offers, key=lambda name: -len(offers[name])):
        if offers[name] & missing:
            families.append(name)
            missing -= offers[name]
    return families


@lru_cache(maxsize=8)
def _letters(path: str) -> frozenset[int]:
    try:
        return frozenset(FT2Font(path).get_charmap())
    except OSError, RuntimeError:  # removed since matplotlib listed it, or made of bitmaps
        return frozenset()
