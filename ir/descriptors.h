// What Kiln and its texture library share beside the descriptors. This header is both C and OpenCL C.
#pragma once

#include "include/kiln_descriptors.h"

enum { CUBE_FACES = 6 };

// What a shader's source fixes about a sample or a gather, as Kiln tells the texture library.
enum { FORM_AXES_MASK = 3, FORM_IS_CUBE = 4, FORM_COMPARES = 8 };
