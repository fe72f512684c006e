"""Times `autograder fit` on a million rows, beside pandas and scikit-learn on the same folds.

Run it with `python tests/fitting/speed.py`.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

ROWS, FEATURES, ROUNDS = 1_000_000, 20, 3
RIVAL = """
import sys
import numpy as np, pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score

table = pd.read_csv(sys.argv[1]).to_numpy()
parts = np.array_split(np.random.default_rng(0).permutation(len(table)), 5)
folds = [(np.concatenate(parts[:i] + parts[i + 1 :]), parts[i]) for i in range(5)]
scores = cross_val_score(
    LinearRegression(), table[:, :-1], table[:, -1], cv=folds, scoring="neg_mean_squared_error"
)
print((-scores).tolist())
"""


def write_table(path):
    random = np.random.default_rng(1)
    shared = random.normal(size=(ROWS, 1))  # Correlated features, as real ones are.
    X = (random.normal(size=(ROWS, FEATURES)) + shared) * random.uniform(1, 100, FEATURES) + 50
    y = X @ random.normal(size=FEATURES) + random.normal(scale=100, size=ROWS)
    header = ",".join([*(f"x{at}" for at in range(FEATURES)), "y"])
    np.savetxt(path, np.column_stack([X, y]), "%.6f", ",", header=header, comments="")


def clocks():
    return np.array([time.perf_counter(), os.times().children_user + os.times().children_system])


def timed(*arguments):
    start = clocks()
    done = subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return clocks() - start, json.loads(done.stdout)


def main():
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # For both sides alike.
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        write_table(path := Path(folder) / "million.csv")
        for _ in range(ROUNDS):
            seconds, fitted = timed("-m", "autograder", "fit", path, "--json")
            ours.append(seconds)
            seconds, fold_errors = timed("-c", RIVAL, path)
            theirs.append(seconds)
            np.testing.assert_allclose(fitted["cross_validation"]["fold_mse"], fold_errors, 1e-9)
    for name, times in (("autograder fit", ours), ("pandas and scikit-learn", theirs)):
        elapsed, processor = np.median(times, axis=0)
        print(f"{name}: {elapsed:.1f} s elapsed, {processor:.1f} s of processor time")


if __name__ == "__main__":
    main()
