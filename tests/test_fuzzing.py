import json
import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).parents[1] / "scripts" / "fuzz.py"


def test_damaged_inputs_get_a_result_or_a_refusal():
    """In a process of its own, which the caps may end."""
    ran = subprocess.run([sys.executable, SCRIPT, "--cases=120"], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    counts = [json.loads(line) for line in ran.stdout.splitlines()]
    assert len(counts) == 4 and all(each["read"] and each["refused"] for each in counts)
