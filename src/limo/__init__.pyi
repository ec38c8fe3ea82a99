from . import datasets as datasets
from . import measures as measures
from . import thresholds as thresholds
from .models.auto_stack import AutoStack as AutoStack
from .models.binary_relevance import BinaryRelevance as BinaryRelevance
from .models.boosting import Boosting as Boosting
from .models.camel import CAMEL as CAMEL
from .models.chain import ClassifierChain as ClassifierChain
from .models.chain_ensemble import ChainEnsemble as ChainEnsemble
from .models.forest import RandomForest as RandomForest
from .models.gfm import GFM as GFM
from .models.kernel_ridge import KernelRidgeClassifier as KernelRidgeClassifier
from .models.label_powerset import LabelPowerset as LabelPowerset
from .models.lift import LIFT as LIFT
from .models.limo import LIMO as LIMO
from .models.limo_cv import LIMOCV as LIMOCV
from .models.llsf import LLSF as LLSF
from .models.logistic import LogisticRelevance as LogisticRelevance
from .models.mean_ensemble import MeanEnsemble as MeanEnsemble
from .models.ml_knn import MLkNN as MLkNN
from .models.mlp import MLP as MLP
from .models.prior import LabelPrior as LabelPrior
from .models.rakel import RAkEL as RAkEL
from .models.rank_svm import RankSVM as RankSVM

__version__: str
from .study.paths import snakefile as snakefile
