# A tracking server's address, or null for an SQLite store in this folder. MLFLOW_TRACKING_URI overrides it.
uri: null
experiment: unskew
