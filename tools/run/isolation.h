// Runs a launch in a process of its own. Two drivers that each bring an LLVM cannot share one, and a
// driver's crash is then not Kiln's.
#pragma once

#include "tools/run/outputs.h"

// `arrays` name all the data whose results must come back.
LaunchResult run_isolated(const Device *device, Launch *launch, const NamedArrays *arrays);
