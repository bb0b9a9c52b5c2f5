"""Every CPU benchmark in turn, each in a process of its own. Run nothing else meanwhile.

python -m benchmarks
"""

import subprocess
import sys

NAMES = (
    "networks grid features feature_sets methods explain automl scale stopping reader report audio "
    "extractors serving"
)

failed = []
for name in NAMES.split():
    print(f"\n== {name}", flush=True)
    if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=False).returncode:
        failed.append(name)
sys.exit(f"Failed, or missed a target: {', '.join(failed)}" if failed else 0)
