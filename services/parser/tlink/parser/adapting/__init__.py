"""Corrects the bundled encoder's events and times by what a user's labels teach.

`words` describes each word, `head` is a linear correction to the encoder's odds, and `fitting` fits
one. `news` keeps a correction away from plain news, unless it was learnt from news.
"""
