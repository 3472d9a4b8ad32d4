"""Fitting par to the times of real games."""
