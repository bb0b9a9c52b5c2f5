"""Reading format 1 as format 2."""

from pydantic import BaseModel

from pdbench.runtime.hashing import short_hash
from pdbench.stats.roles import role_of_name
from pdbench.store.records import AuditRecord, EntryRecord

_METHODS_OF_FORMAT_1 = frozenset(
    {
        *("ica", "impute", "lda", "minmax", "mrmr", "pca", "ros", "rus", "smote", "sparse_autoencoder"),
        *("standard", "auto", "bilstm", "bilstm_gru", "cnn_rnn", "decision_tree", "extra_trees"),
        *("graph_lstm", "gru", "knn", "logistic", "lstm", "lstm_bilstm", "lstm_gru", "majority", "mlp"),
        *("pso_mlp", "random_forest", "rnn_sh", "svm", "xgboost"),
    }
)
_WRAPPING = {"steps", "estimator", "estimators", "transformers", "transformer_list"}


def upgrade(record: BaseModel) -> None:
    """Fill in what a record of format 1 lacks, where the default is not right.

    Format 1 knew the baselines by their names. It did not mark a user's own estimator, which is known
    by its name, or by its holding other estimators.
    """
    if isinstance(record, AuditRecord):
        record.key = short_hash(record.model_dump(mode="json"))
    elif isinstance(record, EntryRecord):
        record.role = role_of_name(record.name)
        for component in () if record.role == "covariates" else (*record.steps, record.model):
            if component.name not in _METHODS_OF_FORMAT_1 or _WRAPPING & component.parameters.keys():
                component.user_code = short_hash(component.parameters)
                record.not_runnable = f"{component.name} is not one of pdbench's own steps or models"
