"""What the wrong versions of `train` are built from."""

from ..lesson import linear_loss


def descend_until(A, y, theta, lam, alpha, max_iters, done, late=False):
    """`done(theta, grad, costs)` ends descent, before the step or, if `late`, after it."""
    history = []
    for _ in range(max_iters):
        cost, grad = linear_loss(A, y, theta, lam)
        stop = done(theta, grad, [*history, cost])
        if stop and not late:
            break
        history.append(cost)
        theta = theta - alpha * grad
        if stop:
            break
    return theta, history
