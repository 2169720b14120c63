"""Quotes the price of a stay."""
