"""The kinds of training scores that thresholds can be fitted on, as `data/fits.csv` names them."""

#: Out-of-fold, leave-one-out or out-of-bag.
HELD_OUT = "held out"
#: The scores of the rows that a model was fitted on, for a model that is known to be safe.
TRAINING = "training"
#: The same, for any other model.
UNCHECKED = "unchecked"
#: From an outside method's files.
GIVEN = "given"
#: Any of these but held out, and far better than the test scores.
MEMORISED = "memorised"
NONE = "none"
