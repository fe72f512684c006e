import numpy as np

from autograder.authoring.api import mistake

from ..lesson import normal_equation


def spared_identity(A):
    return np.diag([0.0] + [1.0] * (A.shape[1] - 1))


def inverse_of(matrix):
    """Raises on a singular matrix, where the result would be rounding noise."""
    if np.linalg.matrix_rank(matrix) < len(matrix):
        raise np.linalg.LinAlgError("Singular matrix")
    return np.linalg.inv(matrix)


def solve_with(A, y, ridge):
    return inverse_of(A.T @ A + ridge) @ A.T @ y


@mistake("normal_equation", "intercept-penalised")
def whole_diagonal(A, y, lam):
    """The intercept is penalised along with the weights.

    Which entry of the diagonal belongs to it?
    """
    return solve_with(A, y, lam * np.eye(A.shape[1]))


@mistake("normal_equation", "intercept-penalised")
def whole_diagonal_times_m(A, y, lam):
    """The intercept is penalised too, and lam is multiplied by the number of rows.

    Which entry should go free? And does m survive when the gradient is set to zero?
    """
    return solve_with(A, y, lam * len(y) * np.eye(A.shape[1]))


@mistake("normal_equation", "intercept-penalised")
def whole_diagonal_over_m(A, y, lam):
    """The intercept is penalised too, and lam is divided by the number of rows.

    Which entry should go free? And does m survive when the gradient is set to zero?
    """
    return solve_with(A, y, lam / len(y) * np.eye(A.shape[1]))


@mistake("normal_equation", "wrong-entry-spared")
def last_entry_spared(A, y, lam):
    """The last weight is spared, and the intercept is penalised.

    Where is the column of ones in A?
    """
    return solve_with(A, y, lam * spared_identity(A)[::-1, ::-1])


@mistake("normal_equation", "penalty-missing")
def last_lessons_answer(A, y, lam):
    """This is plain least squares: the penalty plays no part.

    Where should `lam` come in?
    """
    return solve_with(A, y, 0)


@mistake("normal_equation", "added-to-every-entry")
def number_added(A, y, lam):
    """`lam` is added to every entry of the matrix, not just along its diagonal.

    What does numpy do when you add a number to a matrix?
    """
    return solve_with(A, y, lam)


@mistake("normal_equation", "added-to-every-entry")
def row_added(A, y, lam):
    """`lam` is added to whole columns of the matrix, not just along its diagonal.

    What does numpy do when you add a flat array to a matrix?
    """
    return solve_with(A, y, lam * np.diag(spared_identity(A)))


@mistake("normal_equation", "added-to-every-entry")
def block_added(A, y, lam):
    """lam is added to every entry of the weights' block of the matrix, not just to its diagonal.

    Which entries does an identity matrix reach?
    """
    spared = np.diag(spared_identity(A))
    return solve_with(A, y, lam * np.outer(spared, spared))


@mistake("normal_equation", "penalty-scaled-by-m")
def price_over_m(A, y, lam):
    """The penalty is too weak, by a factor of the number of rows.

    Both terms of the gradient have the same denominator. What is left of it at zero?
    """
    return normal_equation(A, y, lam / len(y))


@mistake("normal_equation", "penalty-scaled-by-m")
def price_times_m(A, y, lam):
    """The penalty is too strong, by a factor of the number of rows.

    Both terms of the gradient have the same denominator. What is left of it at zero?
    """
    return normal_equation(A, y, lam * len(y))


@mistake("normal_equation", "penalty-factor-of-two")
def price_doubled(A, y, lam):
    """The penalty is twice as strong as it should be.

    Both terms of J are squares, and both are halved.
    """
    return normal_equation(A, y, 2 * lam)


@mistake("normal_equation", "penalty-factor-of-two")
def price_halved(A, y, lam):
    """The penalty is half as strong as it should be.

    Both terms of J are squares, and both are halved.
    """
    return normal_equation(A, y, lam / 2)


@mistake("normal_equation", "penalty-subtracted")
def ridge_subtracted(A, y, lam):
    """`lam` is taken away from the diagonal, which rewards large weights.

    Which sign does the penalty's term have in the gradient?
    """
    return normal_equation(A, y, -lam)


@mistake("normal_equation", "features-assumed-centred")
def intercept_is_the_mean(A, y, lam):
    """The intercept is taken to be the mean target, which holds only for centred features.

    A may have any columns. Can one system find the intercept and the weights together?
    """
    weights = solve_with(A[:, 1:], y - y.mean(), lam * np.eye(A.shape[1] - 1))
    return np.vstack([[y.mean()], weights])


@mistake("normal_equation", "inverse-missing")
def no_inverse(A, y, lam):
    """The right-hand side is multiplied by the system's matrix, where the system should be solved.

    What undoes a multiplication by a matrix?
    """
    return (A.T @ A + lam * spared_identity(A)) @ A.T @ y


@mistake("normal_equation", "penalty-outside-the-inverse")
def added_after_inverting(A, y, lam):
    """The penalty is added after the matrix is inverted.

    Where does the bracket of the inverse close?
    """
    return (inverse_of(A.T @ A) + lam * spared_identity(A)) @ A.T @ y


@mistake("normal_equation", "integer-array")
def diagonal_of_integers(A, y, lam):
    gram = A.T @ A
    for j in range(1, len(gram)):
        gram[j, j] = gram[j, j] + lam
    return np.linalg.solve(gram, A.T @ y)


@mistake("normal_equation", "penalty-dropped-when-singular")
def falls_back_on_least_squares(A, y, lam):
    """Where the columns of A depend on each other, the penalty is dropped.

    With the penalty added, is the matrix still singular?
    """
    full = np.linalg.matrix_rank(A) == A.shape[1]
    return normal_equation(A, y, lam) if full else np.linalg.pinv(A) @ y


@mistake("normal_equation", "inverted-entry-by-entry")
def reciprocals(A, y, lam):
    """The matrix is inverted entry by entry, which is not its inverse.

    What do `1 / M` and `M ** -1` do to an array?
    """
    return 1 / (A.T @ A + lam * spared_identity(A)) @ A.T @ y


@mistake("normal_equation", "correlations-ignored")
def diagonal_only(A, y, lam):
    """Each parameter is solved for alone, as if the columns had nothing in common.

    Which entries of the square matrix do you use?
    """
    return A.T @ y / np.diag(A.T @ A + lam * spared_identity(A))[:, None]


@mistake("normal_equation", "shrunk-after-solving")
def least_squares_shrunk(A, y, lam):
    """The weights are found with no penalty, and then divided by 1 + lam.

    Where does lam enter the system that you derived?
    """
    return np.linalg.pinv(A) @ y / (1 + lam * np.diag(spared_identity(A))[:, None])
