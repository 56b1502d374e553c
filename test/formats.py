"""lit's test formats. Neither passes a test that lacked a judge: it is reported as unsupported, by name."""
import os
import re
import subprocess
import sys
from pathlib import Path

import lit.formats
import lit.Test
import lit.TestRunner
from ways import ways_of

JUDGE_PROGRAMS = [
    "dxv",
    "dxc",
    "oclgrind",
    "spirv-cross",
    "glslangValidator",
    "vkd3d-compiler",
    "distccd",
    "fbuild",
    "gdb",
]
JUDGES = [*JUDGE_PROGRAMS, "dxc-library", "vulkan", "opencl", "recent-spirv-tools"]


class ShellTest(lit.formats.ShTest):
    """RUN lines. Those that need no missing judge still run, so that the test can fail."""

    def __init__(self):
        super().__init__(execute_external=True)

    def execute(self, test, lit_config):
        result = super().execute(test, lit_config)
        named = set(re.findall(r"%(?:if )?([\w-]+)", Path(test.getSourcePath()).read_text(errors="replace")))
        missing = sorted(named.intersection(JUDGES) - test.config.available_features)
        if missing and result.code == lit.Test.PASS:
            return lit.Test.Result(lit.Test.UNSUPPORTED, f"Not judged without {', '.join(missing)}")
        return result


class Launch(lit.Test.Test):
    """Named FILE/WAY."""

    def getSourcePath(self):
        return self.suite.getSourcePath(self.path_in_suite[:-1])


class ValueTest(lit.formats.FileBasedTest):
    """One test for each way to run a file. launch.py runs a shader, and a script takes the same arguments itself."""

    def getTestsForPath(self, suite, path_in_suite, lit_config, config):
        for file in super().getTestsForPath(suite, path_in_suite, lit_config, config):
            for way in ways_of(file.getSourcePath()):
                yield Launch(suite, (*path_in_suite, way), config)

    def execute(self, test, lit_config):
        path, way = test.getSourcePath(), test.path_in_suite[-1]
        for needed in [ways_of(path)[way], *(["glslangValidator"] if path.endswith(".comp") else [])]:
            if needed not in test.config.available_features:
                return lit.Test.Result(lit.Test.UNSUPPORTED, f"Not judged without {needed}")
        scratch = lit.TestRunner.getTempPaths(test)[1]
        os.makedirs(os.path.dirname(scratch), exist_ok=True)
        here = os.path.dirname(__file__)
        script = [path] if path.endswith(".py") else [os.path.join(here, "launch.py"), path]
        environment = {**test.config.environment, "PYTHONPATH": here}
        done = subprocess.run([sys.executable, *script, scratch, way], env=environment, capture_output=True, text=True)
        return lit.Test.Result(lit.Test.FAIL if done.returncode else lit.Test.PASS, done.stdout + done.stderr)
