"""Predicted NPS against the survey's."""
