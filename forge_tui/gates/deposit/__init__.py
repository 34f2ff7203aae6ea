"""The deposit gate, which writes nothing by default."""
