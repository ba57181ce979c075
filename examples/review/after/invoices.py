"""Monthly invoices. Amounts are in cents."""

from dataclasses import dataclass
from itertools import groupby


@dataclass(frozen=True)
class Order:
    number: int
    customer: str
    cents: int
    cancelled: bool = False


def by_customer(orders):
    """Each customer's orders, without the cancelled ones."""
    billed = (order for order in orders if not order.cancelled)
    return {customer: list(own) for customer, own in groupby(billed, lambda order: order.customer)}


def totals(orders):
    """What each customer owes for a month's orders."""
    return {customer: sum(order.cents for order in own) for customer, own in by_customer(orders).items()}


def invoice(customer, orders):
    own = by_customer(orders).get(customer, [])
    lines = [f"Order {order.number}: {money(order.cents)}" for order in own]
    return "\n".join([*lines, f"{customer} owes {money(sum(order.cents for order in own))}"])


def money(cents):
    return f"${cents // 100}.{cents % 100:02}"
