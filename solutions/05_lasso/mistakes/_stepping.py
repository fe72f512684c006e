"""What the wrong versions of `train` are built from."""

from ..lesson import linear_loss, soft_threshold


def stepping(X, y, w, b, lam, rate, epochs, move_w=None, move_b=None):
    """The right loop, but for how w or b moves. Each is given its value and its derivative."""
    move_w = move_w or (lambda w, dw: soft_threshold(w - rate * dw, rate * lam))
    move_b = move_b or (lambda b, db: b - rate * db)
    history = []
    for _ in range(epochs):
        loss, dw, db = linear_loss(X, y, w, b, lam)
        history.append(loss)
        w, b = move_w(w, dw), move_b(b, db)
    return w, b, history
