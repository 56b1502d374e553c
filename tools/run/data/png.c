// PNG files with 8 bits a channel.
#include "support/platform/system.h"
#include "tools/run/data/formats.h"
#include "tools/run/data/numbers.h"

#include <math.h>
#include <png.h>

enum { RGBA = 4, BRIGHTEST = 255 };

static const char NOT_PIXELS[] = "a pixel needs elements of one to four numbers";

#define EACH_FUNCTION(X) \
    X(png_image_begin_read_from_memory) \
    X(png_image_finish_read) X(png_image_free) X(png_image_write_to_memory)

typedef struct Png {
#define X(name) __typeof__(name) *name;
    EACH_FUNCTION(X)
#undef X
} Png;

// It is not linked, since this code lies in libkiln, whose hosts need not have it.
static const char *open_png(Arena *arena, Png *png) {
    void *library = open_library(LIBRARY_PNG);
    bool is_complete = library != NULL;
#define X(name) \
    is_complete = is_complete && (png->name = (__typeof__(name) *)library_function(library, #name));
    EACH_FUNCTION(X)
#undef X
    return is_complete ? NULL : arena_printf(arena, "PNG files need libpng: %s", library_problem());
}

static double full_scale(Scalar scalar) {
    return scalar_is_float(scalar) ? BRIGHTEST : 1;
}

const char *decode_png(Arena *arena, Bytes file, Array *array) {
    uint32_t channels = array->element.leaves.count;
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!channels || channels > RGBA)
        return NOT_PIXELS;
    Png png;
    const char *problem = open_png(arena, &png);
    if (problem)
        return problem;
    if (!png.png_image_begin_read_from_memory(&image, file.items, file.count))
        return arena_strdup(arena, image.message);
    uint64_t count = (uint64_t)image.width * image.height;
    if (count * RGBA > MOST_DATA_BYTES || !allocate_elements(arena, array, count)) {
        png.png_image_free(&image);
        return "the picture is too large";
    }
    image.format = channels == 1 ? PNG_FORMAT_GA : PNG_FORMAT_RGBA;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; // so that 16-bit values are only scaled
    uint8_t *pixels = arena_alloc(arena, PNG_IMAGE_SIZE(image));
    if (!png.png_image_finish_read(&image, NULL, pixels, 0, NULL))
        return arena_strdup(arena, image.message);
    array->shape[0] = image.width;
    array->shape[1] = image.height;
    for (size_t i = 0; i < scalar_count(array); i++) {
        Scalar scalar = scalar_type_at(array, i);
        uint8_t level = pixels[i / channels * PNG_IMAGE_PIXEL_CHANNELS(image.format) + i % channels];
        store_double(scalar, (scalar == SCALAR_I8 ? (int8_t)level : level) / full_scale(scalar),
                     scalar_at(array, i));
    }
    return NULL;
}

const char *encode_png(Arena *arena, const Array *array, Bytes *file) {
    uint32_t channels = array->element.leaves.count, width = array->shape[0];
    if (channels > RGBA)
        return NOT_PIXELS;
    if (array_rank(array) < 2)
        return "it has no width and height; give them as in zeros:640x480";
    Png png;
    const char *problem = open_png(arena, &png);
    if (problem)
        return problem;
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = width,
                       .height = (uint32_t)(element_count(array) / width),
                       .format = channels == 1      ? PNG_FORMAT_GRAY
                                 : channels == RGBA ? PNG_FORMAT_RGBA
                                                    : PNG_FORMAT_RGB};
    uint8_t *pixels = arena_array(arena, uint8_t, element_count(array) * RGBA);
    for (size_t i = 0; i < scalar_count(array); i++) {
        Scalar scalar = scalar_type_at(array, i);
        double level = scalar_as_double(scalar == SCALAR_I8 ? SCALAR_U8 : scalar, scalar_at(array, i)) *
                       full_scale(scalar);
        pixels[i / channels * PNG_IMAGE_PIXEL_CHANNELS(image.format) + i % channels] =
            (uint8_t)lround(fmin(fmax(level, 0), BRIGHTEST));
    }
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    char *memory = arena_alloc(arena, size);
    if (!png.png_image_write_to_memory(&image, memory, &size, false, pixels, 0, NULL))
        return arena_strdup(arena, image.message);
    bytes_append(arena, file, memory, size);
    return NULL;
}
