"""The names of the steps and models that come with pdbench. A report describes what only these do inside."""

BUILT_IN = frozenset(
    {
        *("ica", "impute", "lda", "minmax", "mrmr", "pca", "ros", "rus", "smote", "sparse_autoencoder"),
        *("standard", "auto", "bilstm", "bilstm_gru", "cnn_rnn", "decision_tree", "extra_trees"),
        *("graph_lstm", "gru", "knn", "logistic", "lstm", "lstm_bilstm", "lstm_gru", "majority", "mlp"),
        *("pso_mlp", "random_forest", "rnn_sh", "svm", "xgboost"),
    }
)
