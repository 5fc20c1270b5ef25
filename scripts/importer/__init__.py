"""Turns the vendor's published pages into the CSV files of data/."""
