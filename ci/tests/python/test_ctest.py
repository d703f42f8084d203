"""The suite's own build offers each case to CTest, through the GoogleTest adapter."""
import json
import os
import re
import subprocess


def ctest(program, *words, loader="model"):
    return subprocess.run(["ctest", "--test-dir", program.parents[1], *words], capture_output=True, text=True,
                          env={**os.environ, "CLSHUTDOWN_LOADER": loader}).stdout


def test_every_case_is_a_test_with_its_family_as_its_label(clshutdown, program):
    labels = {test["name"]: next(one["value"] for one in test["properties"] if one["name"] == "LABELS")
              for test in json.loads(ctest(program, "--show-only=json-v1"))["tests"]}
    expected = {"subject.has_its_features": ["subject"]}
    left_out = ["--exclude", "library", "--exclude", "program", "--exclude", "sweep"]
    for case in clshutdown("list", "*", *left_out).stdout.split():
        family = case.partition(".")[0]
        expected[case.replace("-", "_")] = [family]
    assert {name: label for name, label in labels.items() if label != ["product"]} == expected
    assert ["product"] in labels.values()


def test_a_test_passes_skips_or_fails_as_its_case_does(program):
    expected = {"subject.has_its_features": "Passed", "unload.loader/icd1": "Passed",
                "layers.unload/old/icd1": "Skipped", "exit.clean/return/icd1": "Failed"}
    log = ctest(program, "-R", f"^({'|'.join(expected)})$", loader="model:reads-freed-list")
    assert dict(re.findall(r"Test +#\d+: (\S+) [. *]+(\w+)", log)) == expected
