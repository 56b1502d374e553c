// NumPy's array files, of numbers or of flat records.
#include "tools/run/data/formats.h"

#include <stdlib.h>
#include <string.h>

static const char MAGIC[] = "\x93NUMPY";
static const char DAMAGED[] = "the .npy header is damaged";

enum { MAGIC_SIZE = 6, VERSION_SIZE = 2, HEADER_ALIGNMENT = 64, MOST_FIELDS = 1 << 20 };

static char kind_of(Scalar scalar) {
    return scalar_is_float(scalar) ? 'f' : scalar_is_signed(scalar) ? 'i' : 'u';
}

static const char *value_after(const char *header, const char *key) {
    const char *at = strstr(header, key);
    at = at ? strchr(at, ':') : NULL;
    return at ? at + 1 + strspn(at + 1, " ") : "";
}

// Reads `(2, 3)`, and returns the product of its numbers; or more than MOST_DATA_BYTES.
static uint64_t read_shape(Arena *arena, const char **at, WordVec *sizes) {
    uint64_t product = 1;
    for (char *end = NULL; *at += strspn(*at, "(, "), **at >= '0' && **at <= '9'; *at = end) {
        uint64_t size = strtoull(*at, &end, 10);
        product = size > MOST_DATA_BYTES || product > MOST_DATA_BYTES ? MOST_DATA_BYTES + 1 : product * size;
        vec_push(arena, sizes, (uint32_t)size);
    }
    return product;
}

// Reads `'<f4'`, and the shape that may follow it in a record.
static const char *read_field(Arena *arena, const char **at, bool is_in_record, Element *element) {
    if (strnlen(*at, 4) < 4 || **at != '\'')
        return "records within records are not supported";
    char order = (*at)[1], kind = (*at)[2], *end = NULL;
    uint64_t size = strtoull(*at + 3, &end, 10);
    *at = end + strspn(end, "', ");
    uint64_t count = is_in_record && **at == '(' ? read_shape(arena, at, &(WordVec){0}) : 1;
    if (size > MOST_FIELDS || count + element->stride > MOST_FIELDS)
        return "its records are too large";
    Scalar scalar = SCALAR_I8;
    while (scalar <= SCALAR_F64 &&
           (kind_of(scalar) != (kind == 'b' ? 'u' : kind) || scalar_size(scalar) != size))
        scalar++;
    if (kind == 'V' && is_in_record) { // padding
        element->stride += size;
        return NULL;
    }
    if (scalar > SCALAR_F64 || order == '>')
        return "it must hold little-endian integers or floats";
    for (; count; count--, element->stride += size)
        vec_push(arena, &element->leaves, {element->stride, scalar});
    return NULL;
}

static const char *read_type(Arena *arena, const char *at, Element *element) {
    if (*at != '[')
        return read_field(arena, &at, false, element);
    const char *problem = NULL;
    while (!problem && (at += strspn(at, "[(), "), *at == '\'')) {
        const char *name_end = strchr(at + 1, '\'');
        if (!name_end)
            return DAMAGED;
        at = name_end + 1 + strspn(name_end + 1, ", ");
        problem = read_field(arena, &at, true, element);
    }
    return problem;
}

const char *decode_npy(Arena *arena, Bytes file, Array *array) {
    size_t start = MAGIC_SIZE + VERSION_SIZE, header_size = 0;
    if (file.count < start + sizeof(uint32_t) || memcmp(file.items, MAGIC, MAGIC_SIZE) != 0)
        return "it is not a .npy file";
    size_t length_size = file.items[MAGIC_SIZE] == 1 ? sizeof(uint16_t) : sizeof(uint32_t);
    memcpy(&header_size, file.items + start, length_size);
    start += length_size;
    if (header_size > file.count - start)
        return DAMAGED;
    const char *header = arena_strndup(arena, file.items + start, header_size),
               *shape = value_after(header, "'shape'");
    const char *type = value_after(header, "'descr'");
    if (*shape != '(' || !*type)
        return DAMAGED;
    *array = (Array){file.items + start + header_size, file.count - start - header_size};
    const char *problem = read_type(arena, type, &array->element);
    if (problem || !array->element.leaves.count)
        return problem ? problem : DAMAGED;
    WordVec sizes = {0};
    if (read_shape(arena, &shape, &sizes) * array->element.stride != array->size)
        return "its size is not what its header says";
    if (*value_after(header, "'fortran_order'") == 'T' && sizes.count > 1)
        return "it is in Fortran order; save numpy.ascontiguousarray of it";
    for (uint32_t i = 0; sizes.count <= MOST_DIMENSIONS && i < sizes.count; i++)
        array->shape[i] = sizes.items[sizes.count - 1 - i];
    return NULL;
}

static void append_type(Arena *arena, Bytes *header, Scalar scalar) {
    bytes_printf(arena, header, "'%c%c%u'", scalar_size(scalar) == 1 ? '|' : '<', kind_of(scalar),
                 scalar_size(scalar));
}

static Bytes describe(Arena *arena, const Array *array) {
    const Element *element = &array->element;
    Bytes header = {0};
    bytes_append_text(arena, &header, "{'descr': ");
    if (is_homogeneous(element))
        append_type(arena, &header, scalar_type_at(array, 0));
    for (uint32_t i = 0; !is_homogeneous(element) && i < element->leaves.count; i++) {
        bytes_printf(arena, &header, "%s('f%u', ", i ? ", " : "[", i);
        append_type(arena, &header, scalar_type_at(array, i));
        bytes_append_text(arena, &header, i + 1 == element->leaves.count ? ")]" : ")");
    }
    bytes_append_text(arena, &header, ", 'fortran_order': False, 'shape': (");
    if (!array_rank(array))
        bytes_printf(arena, &header, "%zu, ", element_count(array));
    for (uint32_t i = array_rank(array); i--;)
        bytes_printf(arena, &header, "%u, ", array->shape[i]);
    if (is_homogeneous(element) && element->leaves.count > 1)
        bytes_printf(arena, &header, "%u", element->leaves.count);
    bytes_append_text(arena, &header, "), }");
    return header;
}

void encode_npy(Arena *arena, const Array *array, Bytes *file) {
    Bytes header = describe(arena, array);
    bool is_long = header.count > UINT16_MAX - HEADER_ALIGNMENT;
    size_t length_size = is_long ? sizeof(uint32_t) : sizeof(uint16_t),
           start = MAGIC_SIZE + VERSION_SIZE + length_size;
    size_t header_size = align_up(start + header.count + 1, HEADER_ALIGNMENT) - start;
    bytes_append_text(arena, file, MAGIC);
    bytes_append(arena, file, (char[]){is_long ? 2 : 1, 0}, VERSION_SIZE);
    bytes_append(arena, file, &header_size, length_size);
    bytes_printf(arena, file, "%-*s\n", (int)header_size - 1, header.items);
    for (size_t i = 0; i < scalar_count(array); i++)
        bytes_append(arena, file, scalar_at(array, i), scalar_size(scalar_type_at(array, i)));
}
