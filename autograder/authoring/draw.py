"""Random inputs that keep different formulas apart."""

import hashlib

import numpy as np

from autograder.judging.contract import Array


class Draw:
    """A source of inputs for one check. Visible inputs are short enough to work by hand."""

    def __init__(self, seed: str, short: bool) -> None:
        digest = np.frombuffer(hashlib.sha256(seed.encode()).digest(), dtype="<u4")
        # The legacy generator, because numpy promises never to change its stream.
        self.random = np.random.RandomState(digest)
        self._short = short

    def shorten(self, values: Array, decimals: int = 1) -> Array:
        return values.round(decimals) + 0.0 if self._short else values

    def integer(self, low: int, high: int) -> int:
        """From low to high, both included."""
        return int(self.random.randint(low, high + 1))

    def number(self, low: float, high: float) -> float:
        value = float(self.random.uniform(low, high))
        return float(f"{value:.2g}") if self._short else value

    def weights(self, d: int) -> Array:
        """A column whose entries are far from zero, and of both signs where there are several."""
        signs = np.resize([1, -1], d) * self.random.choice([1, -1])
        return self.shorten(signs * self.random.uniform(0.4, 1.9, d)).reshape(d, 1)

    def table(self, m: int, d: int) -> Array:
        """Columns of different spreads and centres, not collinear where m exceeds d."""
        spreads = self.random.permutation(np.geomspace(0.7, 2.2, d + 1))[:d]
        centres = self.weights(d).ravel() * 0.5
        return self.shorten(self.standard(m, d) * spreads + centres)

    def standard(self, m: int, d: int) -> Array:
        """Columns of mean 0 and spread near 1, only mildly correlated. One row is left as drawn."""
        noise = self.random.standard_normal((m, d))
        if m <= d:
            return noise
        basis, triangle = np.linalg.qr(noise - noise.mean(axis=0))
        mixing = np.eye(d) + self.random.uniform(-0.4, 0.4, (d, d)) / d
        standard: Array = (basis * np.sign(np.diag(triangle)) * np.sqrt(m)) @ mixing
        return standard

    def integers(self, m: int, d: int) -> Array:
        """Like `table`, as an array of integers."""
        spread_out = self.standard(m, d) * 2.5 + self.weights(d).ravel()
        return np.asarray(spread_out.round(), dtype=np.int64)

    def targets(self, X: Array) -> Array:
        """A column that is linear in X, with an intercept and with noise."""
        noise = self.random.standard_normal((len(X), 1))
        return self.shorten(X @ self.weights(X.shape[1]) * 1.5 + self.number(3, 6) + noise)
