"""`autograder fit` on a large table, beside pandas and scikit-learn on the same folds."""

from pathlib import Path

import numpy as np

from benchmarks.speed.measuring import typical
from benchmarks.speed.table import ratio, row

FEATURES = 20
RIVAL = """
import os
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As the kit does; it is faster on two cores.
import numpy as np, pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

table = pd.read_csv("large.csv").to_numpy()
parts = np.array_split(np.random.default_rng(0).permutation(len(table)), 5)
folds = [(np.concatenate(parts[:i] + parts[i + 1 :]), parts[i]) for i in range(5)]
print(cross_val_score(LinearRegression(), table[:, :-1], table[:, -1], cv=folds))
"""


def fit(folder: Path, rows: int) -> None:
    random = np.random.default_rng(1)
    shared = random.normal(size=(rows, 1))  # Correlated features, as real ones are.
    X = (random.normal(size=(rows, FEATURES)) + shared) * random.uniform(1, 100, FEATURES) + 50
    y = X @ random.normal(size=FEATURES) + random.normal(scale=100, size=rows)
    header = ",".join([*(f"x{at}" for at in range(FEATURES)), "y"])
    np.savetxt(folder / "large.csv", np.c_[X, y], "%.6f", ",", header=header, comments="")
    theirs = typical(["python", "-c", RIVAL], folder, 3)
    row(f"pandas and scikit-learn, {rows:,} rows by {FEATURES}", theirs)
    ours = typical(["autograder", "fit", "large.csv"], folder, 3)
    row("`fit`, the same table", ours, ratio(theirs, ours), "1x")
