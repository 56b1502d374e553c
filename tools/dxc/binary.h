// -dumpbin: lists a binary, or edits a container and takes parts out of it.
#pragma once

#include "tools/common/command.h"

Status work_on_binary(Compilation *compilation, Request *request);
