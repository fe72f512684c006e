import numpy as np

from autograder.authoring.api import mistake

from ..lesson import k_fold


def pairs(hands, m):
    return [(np.setdiff1d(np.arange(m), hand), hand) for hand in hands]


def dealt(line, k):
    return pairs([line[i::k] for i in range(k)], len(line))


@mistake("k_fold", "not-stratified")
def plain_shuffle(y, k, seed=0):
    return dealt(np.random.default_rng(seed).permutation(len(y)), k)


@mistake("k_fold", "not-stratified")
def targets_truncated(y, k, seed=0):
    return k_fold(y.astype(int), k, seed)


@mistake("k_fold", "not-stratified")
def by_absolute_target(y, k, seed=0):
    return k_fold(abs(y), k, seed)


@mistake("k_fold", "not-stratified")
def k_wide_strata(y, k, seed=0):
    generator = np.random.default_rng(seed)
    strata = np.array_split(np.argsort(y.ravel()), k)
    return dealt(np.concatenate([generator.permutation(rows) for rows in strata]), k)


@mistake("k_fold", "groups-by-row-number")
def groups_by_row_number(y, k, seed=0):
    return k_fold(np.sort(y, axis=0), k, seed)


@mistake("k_fold", "groups-from-largest")
def groups_from_largest(y, k, seed=0):
    return k_fold(-y, k, seed)


@mistake("k_fold", "ranks-for-rows")
def ranks_for_rows(y, k, seed=0):
    return k_fold(np.argsort(y, axis=0), k, seed)


@mistake("k_fold", "folds-are-bands")
def folds_are_bands(y, k, seed=0):
    return pairs(np.array_split(np.argsort(y.ravel()), k), len(y))


@mistake("k_fold", "column-not-flattened")
def column_not_flattened(y, k, seed=0):
    line = np.argsort(y).ravel()
    return [(line[kept], line[held]) for kept, held in k_fold(y, k, seed)]


@mistake("k_fold", "groups-dealt-alike")
def dealt_in_turn(y, k, seed=0):
    return dealt(np.argsort(y.ravel()), k)


@mistake("k_fold", "groups-dealt-alike")
def reseeded_for_each_group(y, k, seed=0):
    line = np.argsort(y.ravel())
    groups = [line[start : start + k] for start in range(0, len(y), k)]
    return dealt(np.concatenate([np.random.default_rng(seed).permutation(g) for g in groups]), k)


@mistake("k_fold", "seed-zero-not-shuffled")
def seed_zero_not_shuffled(y, k, seed=0):
    return k_fold(y, k, seed) if seed else dealt(np.argsort(y.ravel()), k)


@mistake("k_fold", "seed-ignored")
def seed_ignored(y, k, seed=0):
    return k_fold(y, k, 42)


@mistake("k_fold", "seed-ignored")
def never_seeded(y, k, seed=0):
    return k_fold(y, k, None)


@mistake("k_fold", "seed-zero-ignored")
def zero_is_no_seed(y, k, seed=0):
    return k_fold(y, k, seed or None)


@mistake("k_fold", "default-seed-changed")
def other_default(y, k, seed=42):
    return k_fold(y, k, seed)


@mistake("k_fold", "remainder-dropped")
def remainder_dropped(y, k, seed=0):
    kept = np.argsort(y.ravel())[: len(y) // k * k]
    return [(kept[rest], kept[held]) for rest, held in k_fold(y[kept], k, seed)]


@mistake("k_fold", "remainder-in-one-fold")
def remainder_in_one_fold(y, k, seed=0):
    kept, extra = np.split(np.argsort(y.ravel()), [len(y) // k * k])
    hands = [kept[held] for _, held in k_fold(y[kept], k, seed)]
    return pairs(hands[:-1] + [np.append(hands[-1], extra)], len(y))


@mistake("k_fold", "validation-in-training")
def validation_in_training(y, k, seed=0):
    return [(np.arange(len(y)), held) for _, held in k_fold(y, k, seed)]


@mistake("k_fold", "pair-swapped")
def pair_swapped(y, k, seed=0):
    return [(held, kept) for kept, held in k_fold(y, k, seed)]


@mistake("k_fold", "argument-changed")
def targets_sorted_in_place(y, k, seed=0):
    folds = k_fold(y, k, seed)
    y.sort(axis=0)
    return folds
