// HLSL in: preprocessed, checked, and emitted as the shared IR with its interface.
#pragma once

#include "ir/part.h"

extern const Frontend hlsl_frontend;
