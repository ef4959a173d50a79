"""A video whose bytes no encoder decides, so that stored fingerprints of it stay true."""

import numpy as np

SECONDS, CUTS_S = 60, [20, 40]


def clip():
    y, x = np.mgrid[:36, :64]
    shots = [x // 8 % 2, y // 6 % 2, (x // 16 + y // 12) % 2]
    colourless = bytes([128]) * (64 * 36 // 2)
    frames = [
        b"FRAME\n" + (40 + 160 * shot).astype(np.uint8).tobytes() + colourless for shot in shots
    ]
    return b"YUV4MPEG2 W64 H36 F12:1 Ip A1:1 C420\n" + b"".join(frame * 12 * 20 for frame in frames)
