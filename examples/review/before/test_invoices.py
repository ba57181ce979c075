import unittest

from invoices import Order, invoice, totals

ORDERS = [
    Order(1, "cafe", 1200),
    Order(2, "cafe", 350),
    Order(3, "hotel", 9900),
    Order(4, "hotel", 500, cancelled=True),
]


class Invoices(unittest.TestCase):
    def test_orders_are_added_up_without_the_cancelled(self):
        assert totals(ORDERS) == {"cafe": 1550, "hotel": 9900}

    def test_a_customer_with_no_order_owes_nothing(self):
        assert invoice("school", ORDERS) == "school owes $0.00"

    def test_an_invoice_has_the_total(self):
        assert invoice("cafe", ORDERS) == "cafe owes $15.50"
