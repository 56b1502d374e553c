// Gives a launch the data that `--arg NAME=VALUE` describes, typed from the interface.
#pragma once

#include "tools/run/outputs.h"
#include "tools/run/read_members.h"

// `source` is the interface as the front end left it. Reports what is missing or mistyped.
bool bind_arguments(Launch *launch, const Interface *source, const ReadMembers *read,
                    const StringVec *arguments, NamedArrays *arrays);

// One argument of a kernel, which nothing prints. Reports a bad value.
void bind_kernel_value(Launch *launch, const KernelArgument *argument, const char *value, Binding *binding);
