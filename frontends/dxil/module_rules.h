// The rules of DXIL that can be told from its bitcode as it stands, before any upgrade.
#pragma once

#include "ir/normalize/reader.h"

// Takes the reader of read_dxil_interface, and reports the first rule that the module breaks.
void check_dxil_module(DxilReader *reader);
