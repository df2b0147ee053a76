"""A category is one data file. The catalogue is read on import, so the check runs on a copy."""

import shutil
import subprocess
import sys
from pathlib import Path

import rationales

DATA = """code = "PET"
group = "consent"
name = "Pet ban"
description = "The guest may not bring an animal."
basis = ["annex-e"]
fix = "delete"
tells = "pet|animal"
remedy = "Allow pets."
wording = "{You} may bring a pet."

[grounds.PET-0]
level = 2
text = "Animals are forbidden."
"""


def test_one_file_adds_a_category_everywhere(tmp_path):
    shutil.copytree(Path(rationales.__file__).parent, tmp_path / "rationales")
    (tmp_path / "rationales/categories/pet_ban.toml").write_text(DATA)
    run = f"import sys, pytest; sys.path.insert(0, {str(tmp_path)!r}); import rationales; exit(pytest.main())"
    checks = Path(__file__).with_name("with_added_category.py")
    result = subprocess.run([sys.executable, "-c", run, "-q", checks], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
