import unittest
from datetime import date

from pricing.quote import Quote, Stay, quote_stay
from pricing.rates import nightly_rate
from pricing.service import answer

MONDAY_IN_MAY = date(2030, 5, 6)
FRIDAY_IN_JULY = date(2030, 7, 5)


class RatesTest(unittest.TestCase):
    def test_a_summer_weekend_costs_half_as_much_again(self):
        self.assertEqual(nightly_rate("tent", MONDAY_IN_MAY, 2), 1800)
        self.assertEqual(nightly_rate("tent", FRIDAY_IN_JULY, 2), 2700)

    def test_extra_people_pay_a_flat_rate(self):
        self.assertEqual(nightly_rate("tent", FRIDAY_IN_JULY, 4), 3700)


class QuoteTest(unittest.TestCase):
    def test_a_week_is_discounted_before_tax(self):
        self.assertEqual(quote_stay(Stay("tent", MONDAY_IN_MAY, 7, 2)), Quote(13320, 1332, 839))

    def test_six_nights_are_not(self):
        self.assertEqual(quote_stay(Stay("tent", MONDAY_IN_MAY, 6, 2)).discount_cents, 0)


class ServiceTest(unittest.TestCase):
    def test_gives_the_total(self):
        status, reply = answer(b'{"kind": "cabin", "arrive": "2030-05-06", "nights": 1, "people": 2}')
        self.assertEqual((status, reply["total_cents"]), (200, 8025))

    def test_refuses_what_is_not_a_stay(self):
        for body in (b"", b"[]", b"{}", b'{"kind": "yurt", "arrive": "2030-05-06", "nights": 1, "people": 2}'):
            self.assertEqual(answer(body)[0], 400, body)
