"""A traced number gives what the number that it stands for would."""

import math
import operator

import pytest

from houserule.lab.traced.numbers import Knowledge, Sum, plain
from houserule.words import show_duration

BINARY = [operator.add, operator.sub, operator.mul, operator.truediv, operator.floordiv, operator.mod, pow]
BINARY += [operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt]
UNARY = [operator.neg, operator.pos, abs, bool, int, float, str, round, math.floor, math.ceil, show_duration]


class Asked(Knowledge):
    def test(self, terms, bound, *, holds):
        assert holds == (self.value(terms) <= bound)

    def switch(self, terms, value):
        assert value == self.value(terms)


def traced(value, most):
    known = Asked({0: value - 1})
    known.learn(((0, 1),), 0, most)
    return Sum(known, ((0, 1),), 1)


@pytest.mark.parametrize("most", [100, 100_000])
def test_every_operator(most):
    for value in (1, 7, 66):
        for work in UNARY:
            assert plain(work(traced(value, most))) == work(value), work
        for work in BINARY:
            for other in (2, 7, 0.5):
                assert plain(work(traced(value, most), other)) == work(value, other), work
                assert plain(work(other, traced(value, most))) == work(other, value), work
        assert tuple(map(plain, divmod(traced(value, most), 6))) == divmod(value, 6)
        assert tuple(map(plain, divmod(60, traced(value, most)))) == divmod(60, value)
