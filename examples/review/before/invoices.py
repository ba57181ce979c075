"""Monthly invoices. Amounts are in cents."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Order:
    number: int
    customer: str
    cents: int
    cancelled: bool = False


def totals(orders):
    """What each customer owes for a month's orders."""
    owed = {}
    for order in orders:
        if not order.cancelled:
            owed[order.customer] = owed.get(order.customer, 0) + order.cents
    return owed


def invoice(customer, orders):
    return f"{customer} owes {money(totals(orders).get(customer, 0))}"


def money(cents):
    return f"${cents // 100}.{cents % 100:02}"
