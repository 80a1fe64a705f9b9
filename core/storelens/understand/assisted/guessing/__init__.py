"""Guesses at a question that the rules ask back about. A guess is only ever a button that says what it computes.

The question's words are taken as loose clues, and put together into every query that they could make. Each way of
putting them together has a cost, and so has each word left over. The cheapest queries are offered.
"""
