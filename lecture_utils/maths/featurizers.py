"""Feature maps for inputs that are not vectors: DNA, sound and images."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageOps

from .refusals import bad_value
from .validation import Array, as_numbers, as_sequences, positive, positive_integer, require_room

# Under the 4 kHz that a telephone-quality recording can hold.
BAND_EDGES_HZ = np.geomspace(100, 3600, 21)
WINDOW_SECONDS = 0.064
QUIETEST_SHARE = 1e-5


def kmer_counts(sequences: ArrayLike, k: int) -> Array:
    """Count each word of k bases in n `sequences`: shape (n, 4**k), in alphabetical order.

    Case and white space do not matter, U counts as T, and a window with any other letter,
    such as N, is skipped. The header line of a FASTA file is refused.

    >>> kmer_counts(["GATTACA", "acngt"], k=1)
    array([[3., 1., 1., 2.],
           [1., 1., 1., 1.]])
    """
    strings, k = as_sequences(sequences), positive_integer(k, "k")
    require_room(len(strings), 4 ** min(k, 99), f"The counts for k = {k}", "Use a smaller k.")
    counts = np.zeros((len(strings), 4**k))
    for row, string in zip(counts, strings, strict=True):
        if len(string) >= k:
            digits = ["ACGT".find(base) for base in string.replace("U", "T")]
            windows = np.lib.stride_tricks.sliding_window_view(digits, k)
            np.add.at(row, windows[(windows >= 0).all(axis=1)] @ 4 ** np.arange(k)[::-1], 1)
    return counts


def band_energies(signal: ArrayLike, rate: float) -> Array:
    """log₁₀ of the share of a sound's energy in each of 20 bands from 100 to 3,600 Hz.

    `signal` is (samples,) or (samples, channels), and `rate` is in samples per second.
    The result has shape (20,), whatever the length, rate and loudness.

    >>> tone = np.sin(2 * np.pi * 440 * np.arange(8000) / 8000)
    >>> int(band_energies(tone, 8000).argmax())
    8
    """
    from scipy.signal import welch  # Late: it is slow to import.

    samples, rate = as_numbers(signal, "signal"), positive(rate, "rate")
    if not 1000 <= rate <= 1e6:
        raise bad_value(f"rate is {rate:g}; give samples per second, such as 16000.")
    channels = samples.reshape(len(samples), -1)
    if samples.ndim > 2 or channels.shape[1] > 8:
        raise bad_value(
            f"signal has shape {samples.shape}; give (samples,) or (samples, channels)."
        )
    channels = (channels - channels.mean(axis=0)) / (np.abs(channels).max() or 1)
    # A window fixed in seconds has the same resolution in Hz at every rate.
    window = round(WINDOW_SECONDS * rate)
    padded = np.pad(channels, [(window // 2, window), (0, 0)])
    hertz, power = welch(padded, rate, nperseg=window, detrend=False, axis=0)
    below = np.interp(BAND_EDGES_HZ, hertz + hertz[1] / 2, np.cumsum(power.sum(axis=1)))
    energies = np.diff(below)
    return np.log10(energies / (energies.sum() or 1) + QUIETEST_SHARE)


def image_features(image: ArrayLike) -> Array:
    """8×8 resampled pixels, then 8 gradient directions in each of 4×4 patches: shape (192,).

    `image` is (height, width), or (height, width, 3 or 4) for colour, of any size and brightness.
    A Pillow image is first turned upright, if its camera noted that it lies sideways.

    >>> image_features(np.eye(50)).shape
    (192,)
    """
    if isinstance(image, Image.Image):
        upright = ImageOps.exif_transpose(image)
        is_plain = upright.mode in ("1", "L", "I", "F", "RGB", "RGBA") or "I;16" in upright.mode
        image = upright if is_plain else upright.convert("RGBA")
    pixels = as_numbers(image, "image")
    if pixels.ndim == 3 and pixels.shape[2] in (1, 3, 4):
        grey = pixels[..., :3].mean(axis=2)
        if pixels.shape[2] == 4:  # What is transparent shows the white page.
            opacity = pixels[..., 3] / (pixels[..., 3].max() or 1)
            grey = opacity * grey + (1 - opacity) * pixels.max()
        pixels = grey
    if pixels.ndim != 2:
        raise bad_value(f"image has shape {pixels.shape}; give (height, width), grey or RGB.")
    picture = Image.fromarray(((pixels - pixels.min()) / (np.ptp(pixels) or 1)).astype(np.float32))
    small = np.asarray(picture.resize((8, 8), Image.Resampling.BOX), dtype=float)
    down, across = np.gradient(np.asarray(picture.resize((16, 16), Image.Resampling.BILINEAR)))
    # Each gradient votes for the directions near its own, in proportion to its length.
    offsets = np.arctan2(down, across)[..., None] - np.arange(8) * np.pi / 4
    votes = np.hypot(down, across)[..., None] * np.cos(offsets).clip(0) ** 4
    directions = votes.reshape(4, 4, 4, 4, 8).sum(axis=(1, 3))
    return np.concatenate(
        [part.ravel() / (np.linalg.norm(part) or 1) for part in (small, directions)]
    )
