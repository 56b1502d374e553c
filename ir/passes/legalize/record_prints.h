#pragma once

#include "ir/pass.h"

#define PRINT_BUFFER_NAME "KilnPrints"

// It does nothing unless the options ask for a print buffer.
extern const Pass record_prints_pass;
