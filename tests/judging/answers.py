"""Answers for the first lesson, each right but for the part that a test fills in."""


def loss_returning(values="y_hat, loss, dw, db", before="pass"):
    return f"""
def linear_loss(X, y, w, b):
    {before}
    m, d = X.shape
    y_hat = X @ w + b
    error = y_hat - y
    loss, dw, db = np.mean(error**2), 2 * X.T @ error / m, 2 * np.mean(error)
    return {values}
"""


def train_with(rate="learning_rate", steps="range(epochs)", recorded="loss"):
    return f"""
def train(X, y, learning_rate, epochs):
    w, b = initialize_params(X.shape[1])
    losses = []
    for step in {steps}:
        _, loss, dw, db = linear_loss(X, y, w, b)
        w, b = w - {rate} * dw, b - {rate} * db
        losses.append({recorded})
    return losses, losses[-1], {{"w": w, "b": b}}, {{"dw": dw, "db": db}}
"""


HALVED = loss_returning("y_hat, loss, dw / 2, db / 2")
