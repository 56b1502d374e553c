// The files of a batch, standing in for the disk of the machine that sent it.
#pragma once

#include "tools/build/farm/batch.h"

Inputs batch_as_disk(Arena *arena, const Batch *batch);
