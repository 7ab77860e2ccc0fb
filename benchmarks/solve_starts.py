"""Times whole `smallboard solve` processes, without tables. Run it with nothing else running.

python benchmarks/solve_starts.py wong 6x6 --threads 1 --memory 4G
"""

import json
import os
import subprocess
import sys
import time


def main() -> None:
    command = [sys.executable, "-m", "smallboard", "solve", *sys.argv[1:], "--no-tables", "--json"]
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout
        answer = json.load(process.stdout)
        _, _, usage = os.wait4(process.pid, 0)
    print(
        f"{' '.join(sys.argv[1:])}: score {answer['score']}, {answer['nodes']:,} nodes, "
        f"{time.perf_counter() - began:.2f} s, {usage.ru_maxrss >> 10} MiB"
    )


if __name__ == "__main__":
    main()
