"""From a report to the edits that `checkweb fix` makes: `plan.py` chooses them, and `trial.py` tries each first."""
