from itertools import product

import polars as pl

from courtrank.transforms.frames import looked_up, row_hash


def test_rows_that_differ_in_any_way_have_different_hashes():
    numbers = [None, 0, 1, -1, 2]
    rows = product(numbers, numbers, [None, "", "a"], [None, 0.0, 0.5], [None, False, True])
    frame = pl.DataFrame([*rows], [*"abcde"], orient="row", infer_schema_length=None)
    assert frame.select(row_hash(*"abcde")).n_unique() == len(frame)


def test_values_swapped_between_rows_change_the_sum_of_their_hashes():
    one, other = (pl.DataFrame({"a": [1, 2], "b": b}) for b in ([3, 4], [4, 3]))
    total = row_hash("a", "b").sum()
    assert one.select(total).item() == one.reverse().select(total).item()
    assert one.select(total).item() != other.select(total).item()


def test_a_look_up_keeps_every_row_in_its_place():
    rows = pl.DataFrame({"key": ["b", None, "x", "b"]})
    answers = pl.DataFrame({"key": [None, "b"], "answer": [1, 2]})
    assert looked_up(rows, answers, ["key"])["answer"].to_list() == [2, 1, None, 2]
