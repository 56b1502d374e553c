// A process that compiles the tasks that its parent sends. A crash costs only the job at hand.
#pragma once

#include "driver/compile.h"

Status serve_parent(void);
