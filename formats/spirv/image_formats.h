// The names of SPIR-V's image formats.
#pragma once

#include "formats/spirv/enumerants.h"

enum { SPIRV_IMAGE_FORMAT_COUNT = SpvImageFormatR64i + 1 };

// In the order of SpvImageFormat, as [[vk::image_format]] spells them.
extern const char *const SPIRV_IMAGE_FORMATS[SPIRV_IMAGE_FORMAT_COUNT];
