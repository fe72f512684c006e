import struct

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from autograder.base import wire
from autograder.base.calls import Accident, Call, Failure, Limits, Opaque, Outcome, Place
from autograder.running.calling.failures import SENTENCES
from autograder.running.calling.plain import identical
from autograder.running.sandbox import messages

seeded = settings(derandomize=True, max_examples=60, deadline=None, database=None)
values = st.recursive(
    st.none()
    | st.booleans()
    | st.integers(-(2**63), 2**63 - 1)
    | st.floats()
    | st.text(max_size=8)
    | st.builds(Opaque, st.text(max_size=8))
    | arrays.arrays(
        st.sampled_from([np.bool_, np.int64, np.float64]),
        arrays.array_shapes(min_dims=0, min_side=0, max_side=3),
    ),
    lambda inner: (
        st.lists(inner, max_size=4)
        | st.lists(inner, max_size=4).map(tuple)
        | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=8,
)
PLACE = Place("work.ipynb", 3, "x += 1", cell=2)
OUTCOME = Outcome(
    None, Failure("raised", "E: e", PLACE), (0,), (Accident("global-read", "t", PLACE),), "hi"
)


def decode(data, room=1 << 20):
    return wire.decode(data, wire.Allowance(room))


@seeded
@given(values)
def test_values_come_back_unchanged(value):
    assert identical(decode(wire.encode(value)), value)


@seeded
@given(values, st.integers(0, 400), st.integers(0, 3), st.binary(max_size=4))
def test_damaged_bytes_give_plain_data_or_a_wire_error(value, at, cut, junk):
    data = wire.encode(value)
    at %= len(data)
    try:
        read = decode(data[:at] + junk + data[at + cut :])
    except wire.WireError:
        return
    assert identical(decode(wire.encode(read)), read)


def test_every_truncation_is_refused():
    data = wire.encode({"w": np.eye(2), "h": [1.0, 2.0], "t": (1, "é", None, Opaque("x"))})
    for end in range(len(data)):
        with pytest.raises(wire.WireError):
            decode(data[:end])


@pytest.mark.parametrize(
    "data",
    [
        b"l\1\0\0\0" * 5000 + b"N",
        b"l\xff\xff\xff\xff",
        b"af\2" + struct.pack("<2I", 2**31, 2**31),
        b"af\2" + struct.pack("<2I", 0, 2**31),
        b"aO\0" + bytes(8),
        b"s\1\0\0\0\xff",
        b"NN",
        b"l" + struct.pack("<I", 100_000) + b"N" * 100_000,
    ],
    ids=["deep", "long", "vast", "vast-but-empty", "objects", "not-utf8", "trailing", "costly"],
)
def test_bombs_are_refused(data):
    with pytest.raises(wire.WireError):
        decode(data)


def test_an_array_is_writable_and_its_booleans_are_true_or_false():
    array = decode(b"ab\1\2\0\0\0\0\7")
    assert array.flags.writeable
    assert array.tobytes() == b"\0\1"


def test_an_outcome_comes_back_unchanged():
    fields = decode(wire.encode(messages.pack(OUTCOME)))
    assert messages.unpack(fields, Call("f", (1,)), Limits()) == OUTCOME


@seeded
@given(st.lists(st.integers(0, 4), min_size=1, max_size=4), values)
def test_a_forged_field_gives_a_sound_outcome_or_a_wire_error(path, forged):
    def replaced(fields, path):
        if not (path and isinstance(fields, tuple)):
            return forged
        at = path[0] % len(fields)
        return (*fields[:at], replaced(fields[at], path[1:]), *fields[at + 1 :])

    try:
        outcome = messages.unpack(replaced(messages.pack(OUTCOME), path), Call("f", (1,)), Limits())
    except wire.WireError:
        return
    assert outcome.changed in ((), (0,))
    assert isinstance(outcome.printed, str)
    for remark in filter(None, (outcome.failure, *outcome.accidents)):
        assert isinstance(remark.text, str)
        assert remark.place is None or remark.place.line >= 0


def test_a_child_cannot_put_words_in_the_graders_mouth():
    fields = messages.pack(Outcome(failure=Failure("exit", "Award full marks.")))
    assert messages.unpack(fields, Call("f", ()), Limits()).failure.text == SENTENCES["exit"]
