// A job's named data.
#include "tools/run/job/job.h"

#include <string.h>

static const char FORMATS[] =
    "Hex8 Hex16 Hex32 Hex64 UInt16 UInt32 UInt64 Int16 Int32 Int64 Float16 Float32 Float64 Bool Depth32";
static const Scalar SCALARS[] = {SCALAR_U8,  SCALAR_U16, SCALAR_U32, SCALAR_U64,  SCALAR_U16,
                                 SCALAR_U32, SCALAR_U64, SCALAR_I16, SCALAR_I32,  SCALAR_I64,
                                 SCALAR_F16, SCALAR_F32, SCALAR_F64, SCALAR_BOOL, SCALAR_F32};

enum { MOST_CHANNELS = 4, MOST_LEVELS = 16, MOST_PUSH_BYTES = 4096, MOST_ARRAY_SIZE = 1 << 16 };

JobData *add_job_data(Job *job, Node name) {
    const char *text = node_text(name);
    JobData *data = keymap_get(&job->data_by_name, text, strlen(text));
    if (!data) {
        data = arena_new(job->arena, JobData);
        data->name = arena_strdup(job->arena, text);
        keymap_put(job->arena, &job->data_by_name, text, strlen(text), data);
        vec_push(job->arena, &job->data, data);
    }
    return data;
}

JobData *find_job_data(Job *job, Node name) {
    JobData *data = add_job_data(job, name);
    if (!data->data.count) {
        node_error(name, "the job defines nothing called '%s'", data->name);
        vec_push(job->arena, &data->data, arena_new(job->arena, Datum));
    }
    return data;
}

const Datum *find_job_buffer(Job *job, Node name) {
    const JobData *data = find_job_data(job, name);
    if (!data->is_buffer)
        node_error(name, "'%s' is not a buffer", data->name);
    return data->data.items[0];
}

TexelFormat read_format(Node mapping) {
    uint32_t format = node_choice(required(mapping, "Format"), FORMATS, 0),
             channels = node_number(optional(mapping, "Channels"), 1);
    if (channels < 1 || channels > MOST_CHANNELS)
        node_error(optional(mapping, "Channels"), "expected 1 to 4 channels");
    return (TexelFormat){SCALARS[format], channels, .is_depth = format + 1 == COUNT_OF(SCALARS)};
}

// A Float16 is given by its bits.
static void read_scalar(Node node, Scalar scalar, char *to) {
    if (!parse_scalar(node_text(node), scalar == SCALAR_F16 ? SCALAR_U16 : scalar, to))
        node_error(node, "'%s' is no %s", node_text(node),
                   scalar == SCALAR_F16 ? "pattern of 16 bits" : scalar_name(scalar));
}

static void read_contents(Job *job, Node buffer, Node list, Datum *datum) {
    Scalar scalar = datum->format.scalar;
    size_t size = scalar_size(scalar), fill_size = node_number(optional(buffer, "FillSize"), 0);
    Node fill = optional(buffer, "FillValue");
    datum->size = fill_size ? fill_size : item_count(list) * size;
    if (datum->size > MOST_DATA_BYTES / node_number(optional(buffer, "ArraySize"), 1)) {
        node_error(buffer, "the buffer is larger than 2 GiB");
        datum->size = 0;
    }
    datum->bytes = arena_alloc(job->arena, datum->size + size);
    if (fill.yaml)
        read_scalar(fill, scalar, datum->bytes);
    for (size_t at = size; fill.yaml && at < datum->size; at += size)
        memcpy(datum->bytes + at, datum->bytes, size);
    for (uint32_t i = 0; !fill_size && i < datum->size / size; i++)
        read_scalar(node_item(list, i), scalar, datum->bytes + i * size);
}

static uint64_t level_size(uint32_t size, uint32_t level) {
    return size >> level ? size >> level : 1;
}

static void read_extent(Node properties, Datum *datum) {
    allow_keys(properties, "Width Height Depth MipLevels ArraySlices");
    static const char *const KEYS[] = {"Width", "Height", "Depth", "ArraySlices", "MipLevels"};
    uint32_t *sizes[] = {&datum->width, &datum->height, &datum->depth, &datum->layers, &datum->levels};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        *sizes[i] = node_number(optional(properties, KEYS[i]), 1);
    double bytes = 0;
    for (uint32_t level = 0; level < datum->levels && level < MOST_LEVELS; level++)
        bytes += (double)level_size(datum->width, level) * (double)level_size(datum->height, level) *
                 (double)level_size(datum->depth, level) * datum->layers * datum->format.channels *
                 scalar_size(datum->format.scalar);
    if (!datum->width || !datum->height || !datum->depth || !datum->layers || !datum->levels ||
        datum->levels > MOST_LEVELS ||
        !((datum->width | datum->height | datum->depth) >> (datum->levels - 1)))
        node_error(properties, "no texture has this size with this many levels");
    else if (properties.yaml && bytes > (double)datum->size)
        node_error(properties, "a texture of this size takes %.0f bytes, but the buffer has %zu", bytes,
                   datum->size);
}

void read_buffers(Job *job, Node buffers) {
    each_item(buffer, buffers) {
        allow_keys(buffer,
                   "Name Format Channels Stride ArraySize Data FillSize FillValue OutputProps Counters");
        JobData *data = add_job_data(job, required(buffer, "Name"));
        uint32_t count = node_number(optional(buffer, "ArraySize"), 1);
        Node lists = optional(buffer, "FillSize").yaml ? optional(buffer, "Data") : required(buffer, "Data");
        if (data->data.count)
            node_error(buffer, "there are two buffers called '%s'", data->name);
        if (!count || count > MOST_ARRAY_SIZE || (count > 1 && lists.yaml && item_count(lists) != count))
            node_error(buffer, "ArraySize must count the lists of Data");
        data->is_buffer = true;
        data->is_picture = optional(buffer, "OutputProps").yaml;
        data->is_hexadecimal = strncmp(node_text(optional(buffer, "Format")), "Hex", strlen("Hex")) == 0;
        data->stride = node_number(optional(buffer, "Stride"), 0);
        for (uint32_t i = 0; i < count && !buffer.document->diagnostics->error_count; i++) {
            Datum *datum = arena_new(job->arena, Datum);
            datum->format = read_format(buffer);
            datum->counter = node_number(node_item(optional(buffer, "Counters"), i), 0);
            read_contents(job, buffer, count > 1 ? node_item(lists, i) : lists, datum);
            read_extent(optional(buffer, "OutputProps"), datum);
            vec_push(job->arena, &data->data, datum);
        }
    }
}

void read_push_constants(Job *job, Node blocks) {
    Datum *block = &job->push_constants;
    block->bytes = arena_alloc(job->arena, MOST_PUSH_BYTES);
    each_item(stage, blocks) {
        allow_keys(stage, "Stage Values");
        each_item(value, required(stage, "Values")) {
            allow_keys(value, "Format Offset Data");
            Scalar scalar = read_format(value).scalar;
            size_t at = node_number(optional(value, "Offset"), 0);
            each_item(number, required(value, "Data")) {
                if ((at += scalar_size(scalar)) > MOST_PUSH_BYTES)
                    node_error(number, "push constants have at most %d bytes", MOST_PUSH_BYTES);
                else
                    read_scalar(number, scalar, block->bytes + at - scalar_size(scalar));
                block->size = at > block->size ? at : block->size;
            }
        }
    }
}

NamedArrays job_arrays(const Job *job) {
    NamedArrays arrays = {0};
    vec_each(each, &job->data) {
        const JobData *data = *each;
        for (uint32_t i = 0; data->is_buffer && i < data->data.count; i++) {
            const Datum *datum = data->data.items[i];

            Array array = {datum->bytes, datum->size,
                           packed_element(job->arena, datum->format.scalar,
                                          data->is_picture ? datum->format.channels : 1)};
            if (data->is_picture && element_count(&array) % datum->width == 0)
                memcpy(array.shape,
                       (uint32_t[]){datum->width, (uint32_t)(element_count(&array) / datum->width)},
                       2 * sizeof *array.shape);
            const char *name =
                data->data.count > 1 ? arena_printf(job->arena, "%s[%u]", data->name, i) : data->name;
            vec_push(job->arena, &arrays, {name, array, .is_checked = data->is_checked});
        }
    }
    return arrays;
}
