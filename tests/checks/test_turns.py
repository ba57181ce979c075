import asyncio

import pytest

from tribunal.checks import turns


@pytest.fixture(autouse=True)
def four_cores(monkeypatch):
    monkeypatch.setattr(turns, "AT_ONCE", 4)


def company_of(count, is_late):
    """For each try of each check, the most checks that ran at once during it."""
    running, tries = [], [[] for _ in range(count)]

    async def check(number):
        running.append(number)
        most = 0
        for _ in range(3):
            await asyncio.sleep(0)
            most = max(most, len(running))
        running.remove(number)
        tries[number].append(most)
        return number

    async def all_of_them():
        await asyncio.gather(*(turns.take(lambda n=n: check(n), is_late) for n in range(count)))

    asyncio.run(all_of_them())
    return tries


def test_checks_run_side_by_side_but_only_a_few_at_once():
    assert max(map(max, company_of(20, lambda _: False))) == 4


def test_checks_that_ran_out_of_time_in_company_are_tried_again_alone():
    assert company_of(3, lambda number: number < 2) == [[3, 1], [3, 1], [3]]


def test_a_check_that_ran_out_of_time_alone_is_not_tried_again():
    assert company_of(1, lambda _: True) == [[1]]
