"""Lays one sample of data_set.py out as a picture: python show_labels.py SAMPLE.npz PICTURE.png"""

import sys

import numpy as np
from PIL import Image

sample = np.load(sys.argv[1])
grey = np.ones(3)
motion = sample["motion"] / 30
panels = [
    sample["color"][..., :3] ** (1 / 2.2),
    sample["sharp"] ** (1 / 2.2),
    6 / sample["depth"][..., None] * grey,
    0.5 + np.dstack([motion, -motion.sum(axis=2)]),
    sample["occlusion"][..., None] * grey,
    np.random.default_rng(1).uniform(size=(100, 3))[sample["id"].astype(int)],
]
sheet = np.vstack([np.hstack(panels[:3]), np.hstack(panels[3:])])
Image.fromarray((sheet.clip(0, 1) * 255).astype(np.uint8)).save(sys.argv[2])
