"""Listings: every form that is read, and the text form that is written."""
