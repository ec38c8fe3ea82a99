"""The three LIMO variants, by the margin that each is trained for."""

from limo.measures.records import DOUBLE, INSTANCE_WISE, LABEL_WISE

VARIANTS = {LABEL_WISE: "limo-label", INSTANCE_WISE: "limo-inst", DOUBLE: "limo"}
