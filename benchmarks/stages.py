"""Where a finished run spent its time, from its jobs' logs: python -m benchmarks.stages [RESULTS]"""

import re
import sys
from pathlib import Path

import pandas as pd

results = Path(sys.argv[1] if len(sys.argv) > 1 else "results")
jobs = []
for log in results.glob("*/logs/**/*.log"):
    study, _, rule, *rest = log.relative_to(results).parts
    stage = f"compute {rest[1]}" if rule.startswith("compute") and rest[1:] else rule.removesuffix(".log")
    jobs += [(study, stage, *map(float, used)) for used in re.findall(r"done in (\S+) s and (\d+) MB", log.read_text())]
table = pd.DataFrame(jobs, columns=["study", "stage", "seconds", "megabytes"])
print(table.pivot_table("seconds", "stage", "study", "sum", margins=True).sort_values("All").round(1).to_string())
print(table.groupby("study")["megabytes"].agg(jobs="size", most_megabytes="max").to_string())
