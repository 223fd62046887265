"""What users call in Python to get an answer with no settings: a study, and the default estimators."""
