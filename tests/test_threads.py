import random
import threading
import time

import pytest

from thicket.interruption import checkpoint, interruptible
from thicket.threads import _AHEAD, helped_map


@pytest.mark.parametrize("threads", [1, 2, 4])
def test_each_item_is_worked_on_once_and_comes_in_order(threads):
    pauses, done = random.Random(threads).choices([0, 0.001], k=200), []

    def work(number):
        time.sleep(pauses[number])
        done.append((number, threading.get_ident()))
        return -number

    with helped_map(work, range(200), threads) as outcomes:
        assert list(outcomes) == [-number for number in range(200)]
    assert sorted(number for number, _ in done) == list(range(200))
    assert len({thread for _, thread in done}) <= threads


def test_a_helper_starts_at_once_and_the_caller_takes_what_it_has_not_begun():
    begun, second_done = threading.Event(), threading.Event()

    def work(number):
        (second_done if number else begun).set()
        assert second_done.wait(60)
        return threading.current_thread() is threading.main_thread()

    with helped_map(work, [0, 1], 2) as outcomes:
        assert begun.wait(60)
        assert list(outcomes) == [False, True]


def test_only_a_few_items_are_taken_ahead():
    items = iter(range(1000))
    with helped_map(str, items, 2) as outcomes:
        assert next(outcomes) == "0"
    assert next(items) == _AHEAD


def test_an_interruption_reaches_the_helpers():
    begun = threading.Event()

    def stop():
        begun.set()
        raise TimeoutError

    with interruptible(stop), helped_map(lambda _: checkpoint(), [0], 2) as outcomes:
        assert begun.wait(60)
        with pytest.raises(TimeoutError):
            next(outcomes)
