// A FASTBuild graph has three steps: `kiln build --pack` writes batches, FASTBuild compiles them as it would
// C files, and `kiln build --gather` takes the results and compiles what is left. The first and the last run
// every time, so the graph holds nothing of the manifest or the includes.
#pragma once

#include "tools/build/farm/batch.h"

// Both print why they fail.
bool write_fastbuild(const Plan *plan);
bool pack_for_fastbuild(Ledger *ledger);

void gather_from_fastbuild(Ledger *ledger);
