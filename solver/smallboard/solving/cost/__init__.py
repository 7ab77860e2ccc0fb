"""Estimates what a solve would cost, by samples of its proof."""
