"""What the wrong versions of `train` are built from."""

from ..lesson import initialize_params, linear_loss
from ._arrays import cut


def descend(A, y, weights, orders, size, alpha, beta, batches=cut, loss=None, move=None, reset=""):
    """Right descent, but for the stage that a keyword replaces. `reset` acts at each epoch."""
    (theta, velocity), history = initialize_params(A.shape[1]), []
    for order in orders:
        theta = 0 * theta if "theta" in reset else theta
        velocity = 0 * velocity if "velocity" in reset else velocity
        for rows in batches(order, size):
            if loss:
                cost, grad = loss(rows, theta, velocity)
            else:
                cost, grad = linear_loss(A[rows], y[rows], theta, weights[rows])
            history.append(cost)
            if move:
                theta, velocity = move(theta, velocity, grad, alpha, beta)
            else:
                velocity = beta * velocity + grad
                theta = theta - alpha * velocity
    return theta, history
