// A build as a Ninja graph, for engines that distribute the work.
#pragma once

#include "tools/build/jobs.h"

// `arguments` are those of this `kiln build`, which the graph runs again when the manifest changes.
bool write_ninja(const Jobs *jobs, const StringVec *arguments);
