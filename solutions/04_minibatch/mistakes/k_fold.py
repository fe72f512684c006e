import numpy as np

from autograder.authoring.api import mistake

from ..lesson import k_fold
from ._arrays import cut


def rows_dated(dates, blocks):
    return [np.flatnonzero(np.isin(dates, block)) for block in blocks]


def blocks_of(dates, count):
    return rows_dated(dates, np.array_split(np.unique(dates), count))


def forward(blocks):
    return [(np.concatenate(blocks[:i]), blocks[i]) for i in range(1, len(blocks))]


@mistake("k_fold", "rows-assumed-sorted")
def cuts_the_table(dates, k):
    return forward(np.array_split(np.arange(len(dates)), k + 1))


@mistake("k_fold", "rows-assumed-sorted")
def positions_after_sorting(dates, k):
    return k_fold(np.sort(dates), k)


@mistake("k_fold", "date-split")
def cuts_the_sorted_rows(dates, k):
    return forward(np.array_split(np.argsort(dates), k + 1))


@mistake("k_fold", "date-split")
def one_row_a_date(dates, k):
    return forward(np.array_split(np.unique(dates, return_index=True)[1], k + 1))


@mistake("k_fold", "future-in-training")
def trains_on_all_the_rest(dates, k):
    return [(np.setdiff1d(range(len(dates)), future), future) for _, future in k_fold(dates, k)]


@mistake("k_fold", "future-in-training")
def dates_as_they_appear(dates, k):
    return forward(rows_dated(dates, np.array_split(list(dict.fromkeys(dates)), k + 1)))


@mistake("k_fold", "future-in-training")
def dates_sorted_as_text(dates, k):
    return forward(rows_dated(dates, np.array_split(sorted(set(dates), key=str), k + 1)))


@mistake("k_fold", "validation-in-training")
def up_to_and_including(dates, k):
    return [(np.flatnonzero(dates <= dates[rows].min()), rows) for _, rows in k_fold(dates, k)]


@mistake("k_fold", "past-left-out")
def sliding_window(dates, k):
    blocks = blocks_of(dates, k + 1)
    return [(blocks[i], blocks[i + 1]) for i in range(k)]


@mistake("k_fold", "folds-overlap")
def validates_on_all_the_future(dates, k):
    return [(past, np.setdiff1d(range(len(dates)), past)) for past, _ in k_fold(dates, k)]


@mistake("k_fold", "empty-part")
def first_block_validated(dates, k):
    return [(np.flatnonzero(dates < dates[rows].min()), rows) for rows in blocks_of(dates, k)]


@mistake("k_fold", "wrong-fold-count")
def k_blocks(dates, k):
    return forward(blocks_of(dates, k))


@mistake("k_fold", "latest-dates-dropped")
def remainder_dropped(dates, k):
    distinct = np.unique(dates)
    return forward(rows_dated(dates, cut(distinct, len(distinct) // (k + 1))[: k + 1]))


@mistake("k_fold", "uneven-blocks")
def remainder_in_the_last_block(dates, k):
    distinct = np.unique(dates)
    edges = len(distinct) // (k + 1) * np.arange(1, k + 1)
    return forward(rows_dated(dates, np.split(distinct, edges)))


@mistake("k_fold", "uneven-blocks")
def remainder_in_the_first_block(dates, k):
    distinct = np.unique(dates)
    edges = len(distinct) - len(distinct) // (k + 1) * np.arange(k, 0, -1)
    return forward(rows_dated(dates, np.split(distinct, edges)))


@mistake("k_fold", "time-reversed")
def latest_first(dates, k):
    return k_fold(-dates, k)


@mistake("k_fold", "time-reversed")
def validation_first(dates, k):
    return [pair[::-1] for pair in k_fold(dates, k)]


@mistake("k_fold", "pairs-out-of-order")
def works_backwards(dates, k):
    return k_fold(dates, k)[::-1]


@mistake("k_fold", "dates-for-rows")
def returns_dates(dates, k):
    return forward(np.array_split(np.unique(dates), k + 1))


@mistake("k_fold", "not-indices")
def returns_masks(dates, k):
    return [(np.isin(dates, dates[a]), np.isin(dates, dates[b])) for a, b in k_fold(dates, k)]


@mistake("k_fold", "argument-changed")
def sorts_the_callers_dates(dates, k):
    dates.sort()
    return k_fold(dates, k)
