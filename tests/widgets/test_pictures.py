import io

import numpy as np
import pytest
from PIL import Image

from lecture_utils import widgets
from lecture_utils.widgets.pictures import Blitter, encode
from lecture_utils.widgets.style import new_figure


@pytest.mark.parametrize("width", [200, 808, 1401, 2400])
@pytest.mark.parametrize("compression", [1, 6])
def test_a_png_decodes_to_exactly_the_pixels_drawn(width, compression):
    figure = new_figure()
    figure.add_axes((0, 0, 1, 1)).imshow(np.random.default_rng(0).random((9, 9, 3)), aspect="auto")
    Blitter(figure).draw(width)
    png = encode(figure, compression)
    Image.open(io.BytesIO(png)).verify()
    drawn = np.asarray(figure.canvas.buffer_rgba())[..., :3]
    assert np.array_equal(Image.open(io.BytesIO(png)), drawn)


@pytest.mark.parametrize("angle", [0, 90, 180, 270, 360])
def test_a_caption_never_shows_minus_zero(angle):
    widget = widgets.line_explorer()
    widget.controls["angle"].value = angle
    assert "0.00" in widget.picture.caption and "−0.00" not in widget.picture.caption
