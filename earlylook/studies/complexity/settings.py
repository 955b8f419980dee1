"""The constants of the method."""

KEY = "complexity"
VERSION = "1"
"""Raise it when a change alters any measure: references and models then no longer apply."""

REGIONS = {"eyebrows": "Brows", "mouth": "Mouth"}
AFFECTS = ("positive", "neutral", "negative")
SOCIAL = "social"

PROVISIONAL_TOLERANCE = {"eyebrows": 0.08, "mouth": 0.2}
"""Percent of the eye distance per frame. Serves until a site has a reference.

It is what a reference's rule gives for 19 public clips of adults: `python -m bench.tolerance`.
"""
TOLERANCE_PER_SD = 0.15

SCALES = 30
INTEGRATED_SCALES = 20
MIN_DEFINED_SCALES = 16
MIN_VALID_FRACTION = 0.4
MIN_SOCIAL_MOVIES = 2
FOLDS = 5
TREE_DEPTH = 3
TREE_LEAF = 5
BALANCED_DRAWS = 100
RANGE_MOVIES = 6
ENERGY_FRAMES = 10
