#include "tools/run/data/values.h"

#include "driver/option_values.h"
#include "support/files.h"
#include "tools/run/data/formats.h"
#include "tools/run/data/numbers.h"

#include <errno.h>
#include <float.h>
#include <string.h>

static const char TOO_LARGE[] = "it is larger than 2 GiB";

static bool has_extension(const char *path, const char *extension) {
    return strcasecmp(path_extension(path), extension) == 0;
}

static bool is_raw(const Array *array) {
    return !array->element.leaves.count;
}

static const char *allocate_scalars(Arena *arena, Array *array, size_t count) {
    uint32_t each = array->element.leaves.count;
    if (count % each)
        return arena_printf(arena, "it has %zu numbers, but an element takes %u", count, each);
    return allocate_elements(arena, array, count / each) ? NULL : TOO_LARGE;
}

static const char *read_npy(Arena *arena, Bytes file, Array *array) {
    Array found;
    const char *problem = decode_npy(arena, file, &found);
    if (!problem && is_raw(array))
        *array = found;
    if (problem || array->bytes || (problem = allocate_scalars(arena, array, scalar_count(&found))))
        return problem;
    for (size_t i = 0; i < scalar_count(array); i++) {
        Scalar from = scalar_type_at(&found, i), to = scalar_type_at(array, i);
        if (!convert_scalar(from, scalar_at(&found, i), to, scalar_at(array, i)))
            return arena_printf(arena, "it holds the %s %s, which is no %s", scalar_name(from),
                                scalar_text(arena, from, scalar_at(&found, i)), scalar_name(to));
    }
    uint32_t inner = 0; // the dimensions that count an element's scalars
    uint64_t scalars = found.element.leaves.count;
    while (scalars < array->element.leaves.count && inner < array_rank(&found))
        scalars *= found.shape[inner++];
    if (scalars == array->element.leaves.count)
        memcpy(array->shape, found.shape + inner, (MOST_DIMENSIONS - inner) * sizeof *found.shape);
    return NULL;
}

static const char *read_bin(Arena *arena, Bytes file, const Element *stored, Array *array) {
    if (is_raw(array))
        array->element = packed_element(arena, file.count % sizeof(uint32_t) ? SCALAR_U8 : SCALAR_U32, 1);
    Array found = {file.items, file.count, stored->stride ? *stored : array->element};
    if (found.size % found.element.stride)
        return arena_printf(arena, "it has %zu bytes, but an element takes %u", found.size,
                            found.element.stride);
    *array = with_layout(arena, &found, &array->element);
    return NULL;
}

static const char *read_data_file(Arena *arena, const char *path, const Element *stored, Array *array) {
    Bytes file;
    if (!read_file(arena, path, &file))
        return arena_printf(arena, "cannot read %s: %s", path, strerror(errno));
    if (has_extension(path, ".png") && is_raw(array))
        array->element = packed_element(arena, SCALAR_U8, 4);
    const char *problem = has_extension(path, ".npy")   ? read_npy(arena, file, array)
                          : has_extension(path, ".png") ? decode_png(arena, file, array)
                                                        : read_bin(arena, file, stored, array);
    return problem ? arena_printf(arena, "%s: %s", path, problem) : NULL;
}

static Scalar raw_scalar_for(const char *numbers) {
    if (!strcasestr(numbers, "0x") && strpbrk(numbers, ".eEnN"))
        return SCALAR_F32;
    return strchr(numbers, '-') ? SCALAR_I32 : SCALAR_U32;
}

// Braces only group for the reader: as in an HLSL initializer, the numbers fill the type in order.
static const char *read_numbers(Arena *arena, const char *text, Array *array) {
    static const char SEPARATORS[] = ",{} ";
    StringVec numbers = {0};
    char *rest = NULL;
    for (char *word = strtok_r(arena_strdup(arena, text), SEPARATORS, &rest); word;
         word = strtok_r(NULL, SEPARATORS, &rest))
        vec_push(arena, &numbers, word);
    if (is_raw(array))
        array->element = packed_element(arena, raw_scalar_for(text), 1);
    for (uint32_t i = 0; i < numbers.count; i++)
        if (!parse_scalar(numbers.items[i], scalar_type_at(array, i), &(uint64_t){0}))
            return arena_printf(arena, "'%s' is no %s", numbers.items[i],
                                scalar_name(scalar_type_at(array, i)));
    const char *problem = numbers.count ? allocate_scalars(arena, array, numbers.count) : "it has no value";
    for (uint32_t i = 0; !problem && i < numbers.count; i++)
        parse_scalar(numbers.items[i], scalar_type_at(array, i), scalar_at(array, i));
    return problem;
}

// Returns how many elements `640x480` means, or 0 if the text is no shape.
static uint64_t read_shape(char *text, uint32_t *shape) {
    uint64_t count = 1;
    for (uint32_t i = 0; text; i++) {
        if (i == MOST_DIMENSIONS || !parse_number(strsep(&text, "x"), &shape[i]))
            return 0;
        count = count > MOST_DATA_BYTES ? count : count * shape[i];
    }
    return count;
}

static const char *read_contents(Arena *arena, const char *value, const Element *stored, Array *array) {
    if (strncmp(value, "zeros:", strlen("zeros:")) == 0) {
        uint64_t count = read_shape(arena_strdup(arena, value + strlen("zeros:")), array->shape);
        if (is_raw(array))
            array->element = packed_element(arena, SCALAR_U32, 1);
        if (!count)
            return "zeros: needs a positive count of elements, or a size such as 640x480";
        return allocate_elements(arena, array, count) ? NULL : TOO_LARGE;
    }
    if (has_extension(value, ".npy") || has_extension(value, ".png") || has_extension(value, ".bin"))
        return read_data_file(arena, value, stored, array);
    return read_numbers(arena, value, array);
}

const char *read_array(Arena *arena, const char *value, const Element *stored, Array *array) {
    const char *colon = strchr(value, ':');
    char *prefix = arena_strndup(arena, value, colon ? (size_t)(colon - value) : 0);
    for (Scalar scalar = SCALAR_I8; is_raw(array) && scalar <= SCALAR_F64; scalar++) {
        if (strcmp(prefix, scalar_name(scalar)) == 0) {
            array->element = packed_element(arena, scalar, 1);
            return read_array(arena, colon + 1, stored, array);
        }
    }
    uint32_t shape[MOST_DIMENSIONS] = {0};
    uint64_t count = read_shape(prefix, shape);
    const char *problem = read_contents(arena, count ? colon + 1 : value, stored, array);
    if (problem || !count)
        return problem;
    memcpy(array->shape, shape, sizeof shape);
    return count == element_count(array)
               ? NULL
               : arena_printf(arena, "it has %zu elements, which do not fill that size",
                              element_count(array));
}

const char *encode_array(Arena *arena, const char *path, const Array *array, const Element *stored,
                         Bytes *file) {
    if (has_extension(path, ".png"))
        return encode_png(arena, array, file);
    if (has_extension(path, ".npy")) {
        encode_npy(arena, array, file);
    } else if (has_extension(path, ".bin")) {
        Array plain = stored->stride ? with_layout(arena, array, stored) : *array;
        bytes_append(arena, file, plain.bytes, plain.size);
    } else {
        return "the file must end with .npy, .png or .bin";
    }
    return NULL;
}

static int index_of(const char *word, const char *const *words, int count) {
    for (int i = 0; i < count; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return -1;
}

const char *read_sampler(Arena *arena, const char *value, SamplerState *state) {
    static const char *const FILTERS[] = {"point", "nearest", "linear"};
    static const char *const ADDRESSING[] = {"clamp", "repeat", "mirror", "border", "mirror_once"};
    static const char *const COMPARISONS[] = {"never",   "less",      "equal",         "less_equal",
                                              "greater", "not_equal", "greater_equal", "always"};
    *state = (SamplerState){.max_lod = FLT_MAX};
    for (char *rest = arena_strdup(arena, value); rest;) {
        const char *word = strsep(&rest, ",");
        int found = 0;
        if (index_of(word, FILTERS, COUNT_OF(FILTERS)) >= 0) {
            state->linear_min = state->linear_mag = state->linear_mip = *word == 'l';
        } else if ((found = index_of(word, ADDRESSING, COUNT_OF(ADDRESSING))) >= 0) {
            state->address = (AddressMode)found;
        } else if ((found = index_of(word, COMPARISONS, COUNT_OF(COMPARISONS))) >= 0) {
            state->compares = true;
            state->comparison = (Comparison)found;
        } else if (strcmp(word, "unnormalized") == 0) {
            state->unnormalized = true;
        } else {
            return arena_printf(arena,
                                "'%s' does not describe a sampler: use point or linear; clamp, repeat, "
                                "mirror or border; unnormalized; or a comparison such as less_equal",
                                word);
        }
    }
    return NULL;
}
