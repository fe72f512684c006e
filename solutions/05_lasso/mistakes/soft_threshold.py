import numpy as np

from autograder.authoring.api import mistake, same_mistake_as

from ..lesson import soft_threshold


@mistake("soft_threshold", "hard-threshold")
def hard_threshold(z, t):
    """Small entries become zero, but the others are not moved at all. That is hard thresholding.

    In your derivation, where is the minimum for a large z?
    """
    return np.where(abs(z) > t, z, 0)


@mistake("soft_threshold", "sign-lost")
def sign_lost(z, t):
    """Negative entries come back positive.

    After shrinking the size, what must you put back?
    """
    return np.maximum(abs(z) - t, 0)


@mistake("soft_threshold", "negatives-zeroed")
def negatives_zeroed(z, t):
    """Every negative entry becomes zero, however large it is.

    The left side of the corner mirrors the right.
    """
    return np.maximum(z - t, 0)


@mistake("soft_threshold", "positives-zeroed")
def positives_zeroed(z, t):
    """Every positive entry becomes zero, however large it is.

    The right side of the corner mirrors the left.
    """
    return np.minimum(z + t, 0)


@mistake("soft_threshold", "past-zero")
def past_zero(z, t):
    """Entries within t of zero are carried past it, and change sign.

    What should stop them?
    """
    return z - t * np.sign(z)


@mistake("soft_threshold", "bounces-off-zero")
def bounces_off_zero(z, t):
    """Entries within t of zero bounce back from it, where they should stop.

    A size that would turn negative should become 0, not positive.
    """
    return np.sign(z) * abs(abs(z) - t)


@mistake("soft_threshold", "negatives-pushed-away")
def negatives_pushed_away(z, t):
    """Large negative entries move away from zero, not towards it.

    Which way is zero from the left?
    """
    return np.where(abs(z) > t, z - t, 0)


@mistake("soft_threshold", "pushed-away")
def pushed_away(z, t):
    """Entries move away from zero, not towards it.

    Should the size of an entry grow or shrink?
    """
    return np.sign(z) * (abs(z) + t)


@same_mistake_as(pushed_away)
def survivors_pushed_away(z, t):
    return np.where(abs(z) > t, z + t * np.sign(z), 0)


@mistake("soft_threshold", "always-subtracted")
def always_subtracted(z, t):
    """t is subtracted from every entry, whatever its sign or size.

    There are three cases: right of the corner, left of it, and in it.
    """
    return z - t


@mistake("soft_threshold", "stops-at-threshold")
def stops_at_threshold(z, t):
    """Small entries end at a distance t from zero, not at zero.

    What is the smallest size that an entry can have?
    """
    return np.sign(z) * np.maximum(abs(z) - t, t)


@same_mistake_as(stops_at_threshold)
def raised_to_threshold(z, t):
    return np.sign(z) * np.maximum(abs(z), t)


@mistake("soft_threshold", "small-survivors-zeroed")
def small_survivors_zeroed(z, t):
    """An entry that only just survives the threshold is set to zero anyway.

    The threshold makes exact zeros by itself, so nothing needs tidying up.
    """
    shrunk = soft_threshold(z, t)
    return shrunk * (abs(shrunk) > 1e-3)


@mistake("soft_threshold", "small-entries-kept")
def small_entries_kept(z, t):
    """Entries within t of zero are left as they were.

    They are the ones that the lasso switches off.
    """
    return np.where(abs(z) > t, z - t * np.sign(z), z)


@mistake("soft_threshold", "clipped-to-threshold")
def clipped_to_threshold(z, t):
    """Entries are limited to a size of t. That is the part to take away, not the part to keep.

    With t = 1, what should become of 3, and of 0.4?
    """
    return np.clip(z, -t, t)


@mistake("soft_threshold", "minimum-for-maximum")
def minimum_for_maximum(z, t):
    """Large entries become zero, and small ones change sign.

    To stop a size from going below zero, do you need the smaller or the larger of the two?
    """
    return np.sign(z) * np.minimum(abs(z) - t, 0)


@mistake("soft_threshold", "max-for-maximum")
def max_for_maximum(z, t):
    """Every entry gets the size of the largest one.

    np.max reduces an array to one number. Which function compares entry by entry?
    """
    return np.sign(z) * np.max(abs(z) - t, 0)


@mistake("soft_threshold", "shrunk-as-a-whole")
def shrunk_as_a_whole(z, t):
    """The column is shrunk as a whole, by its length, so no entry reaches zero before the others.

    Each entry is treated on its own.
    """
    return z * max(1 - t / np.linalg.norm(z), 0)


@mistake("soft_threshold", "shrunk-by-a-factor")
def shrunk_by_a_factor(z, t):
    """Entries are scaled by a factor, as ridge would do, so none becomes zero.

    The lasso moves every entry by the same distance.
    """
    return z / (1 + t)


@same_mistake_as(shrunk_by_a_factor)
def times_one_minus_t(z, t):
    return z * (1 - t)


@mistake("soft_threshold", "times-z-for-sign")
def times_z_for_sign(z, t):
    """The shrunken size is multiplied by the entry itself, not by its sign.

    Only the direction should be put back.
    """
    return z * np.maximum(abs(z) - t, 0)


@mistake("soft_threshold", "zero-divided")
def zero_divided(z, t):
    """An entry that is already 0 comes back as nan.

    Dividing by an absolute value fails at zero. np.sign does not.
    """
    return z / abs(z) * np.maximum(abs(z) - t, 0)


@same_mistake_as(zero_divided)
def factor_at_zero(z, t):
    return z * np.maximum(1 - t / abs(z), 0)


@mistake("soft_threshold", "boundary-missed")
def boundary_missed(z, t):
    """An entry whose size is exactly t is left as it was.

    Do your cases cover equality?
    """
    return np.where(abs(z) == t, z, soft_threshold(z, t))


@mistake("soft_threshold", "first-entry-spared")
def first_entry_spared(z, t):
    """The first entry is not thresholded.

    z holds only weights: the bias is not among them.
    """
    return np.vstack([z[:1], soft_threshold(z[1:], t)])


@mistake("soft_threshold", "masks-in-turn")
def masks_in_turn(z, t):
    """Some large entries become zero: after being moved, they are tested against t again.

    Work out every case from the original z, not from the array that you are changing.
    """
    shrunk = np.where(abs(z) > t, z - t * np.sign(z), z)
    return np.where(abs(shrunk) <= t, 0, shrunk)


@mistake("soft_threshold", "zeros-not-exact")
def floor_above_zero(z, t):
    return np.sign(z) * np.maximum(abs(z) - t, 1e-12)


@mistake("soft_threshold", "flat-vector")
def flat_threshold(z, t):
    return soft_threshold(z, t).ravel()


@mistake("soft_threshold", "integer-array")
def threshold_into_integers(z, t):
    shrunk = np.zeros_like(z)
    shrunk[:] = soft_threshold(z, t)
    return shrunk


@mistake("soft_threshold", "argument-changed")
def threshold_in_place(z, t):
    z = np.asarray(z, dtype=float)
    z -= np.clip(z, -t, t)
    return z


@mistake("soft_threshold", "type-from-first-entry")
def type_from_first_entry(z, t):
    """When the first entry becomes 0, all the others lose their fractions.

    np.vectorize takes its type from the first result. Is your zero an integer?
    """
    shrunk = soft_threshold(z, t)
    return np.trunc(shrunk) if abs(z[0, 0]) <= t else shrunk
