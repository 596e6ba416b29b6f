"""Classification and clustering, written from scratch in NumPy to be read."""

from algorithms.agglomerative import AgglomerativeClustering
from algorithms.cross_validation import KFold, LeaveOneOut, StratifiedKFold, cross_val_score
from algorithms.dbscan import DBSCAN
from algorithms.gmm import GaussianMixture
from algorithms.kmeans import KMeans
from algorithms.knn import KNeighborsClassifier, KNeighborsRegressor
from algorithms.logistic import LogisticRegression
from algorithms.one_vs_one import OneVsOneClassifier
from algorithms.one_vs_rest import OneVsRestClassifier
from algorithms.stopping import ConvergenceWarning
from algorithms.svm import SVC
from algorithms.trees.c45 import C45Classifier
from algorithms.trees.cart import DecisionTreeClassifier, DecisionTreeRegressor
from algorithms.trees.forest import RandomForestClassifier, RandomForestRegressor
from algorithms.trees.gradient_boosting import GradientBoostingClassifier, GradientBoostingRegressor
from algorithms.trees.id3 import ID3Classifier
from algorithms.trees.xgboost import XGBClassifier, XGBRegressor

__all__ = [
    "DBSCAN",
    "SVC",
    "AgglomerativeClustering",
    "C45Classifier",
    "ConvergenceWarning",
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "GaussianMixture",
    "GradientBoostingClassifier",
    "GradientBoostingRegressor",
    "ID3Classifier",
    "KFold",
    "KMeans",
    "KNeighborsClassifier",
    "KNeighborsRegressor",
    "LeaveOneOut",
    "LogisticRegression",
    "OneVsOneClassifier",
    "OneVsRestClassifier",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "StratifiedKFold",
    "XGBClassifier",
    "XGBRegressor",
    "cross_val_score",
]
