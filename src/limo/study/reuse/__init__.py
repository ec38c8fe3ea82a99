"""Taking the splits, measures and results of a finished study, in place of training."""
