"""Multi-label measures, margins and the LIMO learner of Wu and Zhou (ICML 2017)."""

import lazy_loader

__version__ = "0.4.0"

# The names in __init__.pyi load on first use:
# scikit-learn and Numba take seconds, and most jobs need only a part.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
