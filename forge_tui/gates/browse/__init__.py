"""Reads that need no judgement: lists, the map, one item, its history and its code."""
