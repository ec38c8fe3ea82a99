"""The parts of `AutoStack`: its members, the features of a cell, and the combiner."""
