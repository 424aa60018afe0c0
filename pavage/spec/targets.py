"""The picture that `distance` measures against: rows of numbers, or an image file."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.arrays import Floats, Ints
from pavage.errors import BadInput
from pavage.spec.numbers import HOLE, read_numbers
from pavage.spec.shapes import Size, write_size

if TYPE_CHECKING:
    from pavage.spec import Spec

_WHITE, _DEEP_WHITE = 2**8 - 1, 2**16 - 1


def _is_file_name(typed: Any) -> bool:
    one_line = isinstance(typed, str) and "\n" not in typed.strip()
    return isinstance(typed, os.PathLike) or bool(one_line and re.search(r"[^\W\d]", typed))


def _brightness(path: str, size: Size) -> Floats:
    """The mean over each cell, from 0 to 1. The image is seen upright, on white."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    try:
        with Image.open(path) as stored:
            image = ImageOps.exif_transpose(stored)
    except UnidentifiedImageError:
        raise BadInput(f"{path} is not an image; use PNG or JPEG, for example") from None
    except (OSError, ValueError, Image.DecompressionBombError) as error:
        cause = getattr(error, "strerror", None) or error
        raise BadInput(f"cannot read the image {path}: {cause}") from None
    white = _DEEP_WHITE if image.mode.startswith("I") else _WHITE
    if white == _WHITE:
        paper = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(paper, image.convert("RGBA"))
    means = image.convert("F").resize((size[1], size[0]), Image.Resampling.BOX)
    brightness: Floats = np.asarray(means) / white
    return brightness


def size_of_target(typed: Any) -> Size | None:
    """An image has no size of its own, since it is scaled."""
    if typed is None or (isinstance(typed, str) and not typed.strip()):
        raise BadInput("give rows of numbers, or the name of an image file")
    return None if _is_file_name(typed) else read_numbers(typed).shape


def read_target(typed: Any, spec: Spec) -> Ints:
    """The number wanted on each cell, or HOLE where any will do. White is the highest number."""
    if spec.set is None:
        raise BadInput("a distance is between numbers; add a `set`, such as `set: double-9`")
    if _is_file_name(typed):
        path = spec.source.path_to(typed)
        steps = np.rint(_brightness(path, spec.size) * (spec.set.values - 1))
        target = spec.set.first + steps.astype(np.int32)
    else:
        target = read_numbers(typed)
    if target.shape != spec.size:
        sizes = write_size(target.shape), write_size(spec.size)
        raise BadInput("the target is {} but the board is {}".format(*sizes))
    return np.where(spec.free & (target >= 0), target, HOLE)
