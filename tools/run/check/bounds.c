// Finds the object that an access is meant for, and reports one that misses it.
#include "tools/run/check/state.h"

#include "ir/descriptors.h"

#include <inttypes.h>

enum { CONSTANT_ROW = 16 };

// The text is made only for a finding that is new.
#define REPORT(checker, problem, object, site, ...) \
    do { \
        Finding *finding = count_finding(checker, problem, object, site, NULL); \
        if (finding) \
            finding->message = \
                arena_printf((checker)->arena, "%s, in %s", arena_printf((checker)->arena, __VA_ARGS__), \
                             own_work_item_text(checker, (checker)->item)); \
    } while (0)

static const char *counted(Checker *checker, uint64_t count, const char *noun) {
    return arena_printf(checker->arena, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static void report_index(Checker *checker, const Touch *touch, int64_t index, uint64_t length) {
    REPORT(checker, PROBLEM_BOUNDS, touch->object, touch->site,
           "index %" PRId64 " is out of bounds of %s, which has %s", index,
           object_text(checker, touch->object), counted(checker, length, "element"));
}

static void report_bytes(Checker *checker, const Touch *touch) {
    REPORT(checker, PROBLEM_BOUNDS, touch->object, touch->site,
           "bytes %" PRId64 " to %" PRId64 " are out of bounds of %s, which has %s", (int64_t)touch->offset,
           (int64_t)(touch->offset + touch->size - 1), object_text(checker, touch->object),
           counted(checker, touch->object_size, "byte"));
}

static const char *inner_array_text(Checker *checker, const Site *site) {
    if (site->object == UNKNOWN_OBJECT)
        return site->text ? arena_printf(checker->arena, "'%s'", site->text) : "a vector or an array";
    return site->text
               ? arena_printf(checker->arena, "'%s' in %s", site->text, object_text(checker, site->object))
               : arena_printf(checker->arena, "an array in %s", object_text(checker, site->object));
}

void report_inner_index(Checker *checker, const Site *site, int64_t index, uint64_t length) {
    REPORT(checker, PROBLEM_BOUNDS, site->object, site,
           "index %" PRId64 " is out of bounds of %s, which has %s", index, inner_array_text(checker, site),
           counted(checker, length, "element"));
}

static bool is_inside(const Touch *touch) {
    return touch->offset <= touch->object_size && touch->size <= touch->object_size - touch->offset;
}

static bool is_aligned(Checker *checker, const Touch *touch, uint64_t address) {
    if (!touch->site->alignment || !(address & (touch->site->alignment - 1)))
        return true;
    REPORT(checker, PROBLEM_ALIGNMENT, touch->object, touch->site,
           "an access at byte %" PRIu64 " of %s is not aligned to %u bytes", touch->offset,
           object_text(checker, touch->object), touch->site->alignment);
    return false;
}

// A pointer may stand right after its object, unless another starts there.
static uint32_t object_around(const Checker *checker, uint64_t base) {
    uint32_t found = UNKNOWN_OBJECT;
    for (uint32_t i = 0; i < checker->plan->objects.count; i++) {
        uint64_t offset = base - (uintptr_t)checker->own_addresses[i],
                 size = checked_object(checker, i)->size;
        if (checker->own_addresses[i] && offset < size)
            return i;
        if (checker->own_addresses[i] && offset == size)
            found = i;
    }
    return found;
}

static void report_outside(Checker *checker, const Touch *touch, uint64_t base) {
    const CheckedObject *object = checked_object(checker, touch->object);
    int64_t stride = object->strides.count ? (int64_t)object->strides.items[0] : 0,
            offset = (int64_t)touch->offset, size = (int64_t)touch->object_size;
    if (touch->object == UNKNOWN_OBJECT)
        REPORT(checker, PROBLEM_BOUNDS, touch->object, touch->site, "a pointer is %s",
               base ? "out of bounds of every argument and variable" : "null");
    else if (!touch->start)
        REPORT(checker, PROBLEM_BOUNDS, touch->object, touch->site, "%s is null",
               object_text(checker, touch->object));
    else if (stride) // the first element that the access has outside
        report_index(checker, touch,
                     offset < 0 ? (offset + 1) / stride - 1 : (offset > size ? offset : size) / stride,
                     (uint64_t)(size / stride));
    else
        report_bytes(checker, touch);
}

bool find_in_memory(Checker *checker, Touch *touch, uint64_t address, uint64_t base) {
    if (touch->object == UNKNOWN_OBJECT)
        touch->object = object_around(checker, base);
    touch->start = checker->own_addresses[touch->object];
    touch->object_size = checked_object(checker, touch->object)->size;
    touch->offset = address - (uintptr_t)touch->start;
    if (is_inside(touch)) // a processor may trap on an atomic operation that is not aligned
        return is_aligned(checker, touch, address) || touch->site->access <= ACCESS_WRITE;
    if (touch->size)
        report_outside(checker, touch, base);
    return false;
}

// Resources

static const Resource *resource_of(const Checker *checker, uint32_t object) {
    return &checker->launch->module->interface.resources.items[checked_object(checker, object)->resource];
}

static uint32_t bound_count(const Checker *checker, uint32_t object) {
    return checker->launch->resources
               ? checker->launch->resources[checked_object(checker, object)->resource].count
               : 1;
}

void check_resource_index(Checker *checker, const Site *site, uint32_t index, uint32_t first_lanes) {
    if (index >= bound_count(checker, site->object))
        report_index(checker, &(Touch){site, site->object}, (int32_t)index,
                     bound_count(checker, site->object));
    if (index != first_lanes)
        REPORT(checker, PROBLEM_NONUNIFORM, site->object, site,
               "the index into %s needs NonUniformResourceIndex: it is %u in the wave's first lane, but %u",
               object_text(checker, site->object), first_lanes, index);
}

static bool find_in_buffer(Checker *checker, Touch *touch, const Resource *resource, uint32_t index,
                           uint32_t offset) {
    Layouts *layouts = &checker->launch->module->layouts;
    uint64_t stride = resource->kind == RESOURCE_STRUCTURED_BUFFER
                          ? layout_element_stride(layouts, resource->type, resource->layout)
                      : resource_is_buffer_of_rows(resource) ? CONSTANT_ROW
                                                             : 0;
    touch->texel[0] = index;
    touch->offset = index * stride + offset;
    touch->size = touch->site->size;
    if (resource->kind == RESOURCE_STRUCTURED_BUFFER && stride) {
        if (index >= touch->object_size / stride)
            report_index(checker, touch, (int32_t)index, touch->object_size / stride);
        else if (offset + touch->size > stride)
            REPORT(checker, PROBLEM_BOUNDS, touch->object, touch->site,
                   "byte %d is out of bounds of an element of %s, which has %s", (int32_t)offset,
                   object_text(checker, touch->object), counted(checker, stride, "byte"));
        else
            return true;
        return false;
    }
    if (!is_inside(touch))
        report_bytes(checker, touch);
    return is_inside(touch) && is_aligned(checker, touch, touch->offset);
}

static uint32_t level_extent(uint32_t extent, uint32_t level) {
    return level && extent >> level == 0 ? 1 : extent >> level;
}

// The width, the height, and the depth or the layers. A row of layers has them second.
static uint64_t measure_level(const KilnTextureDescriptor *texture, const Resource *resource, uint32_t level,
                              uint32_t size[3]) {
    bool is_row = texture_dimensions(resource->shape) == 1;
    size[0] = level_extent(texture->width, level);
    size[1] = is_row ? texture->layers : level_extent(texture->height, level);
    size[2] = is_row ? 1 : level_extent(texture->depth, level) * texture->layers;
    return (uint64_t)size[0] * size[1] * size[2];
}

static const char *list_axes(Checker *checker, const Resource *resource, const uint32_t *numbers,
                             const char *between) {
    Bytes text = {0};
    for (uint32_t axis = 0; axis < texture_dimensions(resource->shape) + resource->is_arrayed && axis < 3;
         axis++)
        bytes_printf(checker->arena, &text, "%s%d", axis ? between : "", (int32_t)numbers[axis]);
    return text.items;
}

static void report_texel(Checker *checker, const Touch *touch, const Resource *resource,
                         const uint32_t size[3]) {
    if (resource->shape == SHAPE_BUFFER)
        report_index(checker, touch, (int32_t)touch->texel[0], size[0]);
    else
        REPORT(checker, PROBLEM_BOUNDS, touch->object, touch->site,
               "texel (%s) is out of bounds of %s, which has %s",
               list_axes(checker, resource, touch->texel, ", "), object_text(checker, touch->object),
               list_axes(checker, resource, size, " by "));
}

static bool find_in_texture(Checker *checker, Touch *touch, const Resource *resource,
                            KilnTextureDescriptor *texture, const uint32_t place[4]) {
    uint32_t level = place[3], size[3] = {0}, other[3];
    touch->start = (char *)texture + texture->data_offset;
    touch->size = (uint64_t)texture->channels * texture->channel_bytes;
    for (uint32_t i = 0; i < texture->levels; i++) {
        touch->offset = i == level ? touch->object_size : touch->offset;
        touch->object_size += measure_level(texture, resource, i, i == level ? size : other) * touch->size;
    }
    bool is_found = true;
    for (int axis = 0; axis < 3; axis++) {
        touch->texel[axis] = place[axis];
        is_found &= place[axis] < size[axis];
    }
    touch->offset += (((uint64_t)place[2] * size[1] + place[1]) * size[0] + place[0]) * touch->size;
    if (is_found || touch->site->may_be_outside)
        return is_found;
    if (level && level >= texture->levels)
        REPORT(checker, PROBLEM_BOUNDS, touch->object, touch->site,
               "level %u is out of bounds of %s, which has %s", level, object_text(checker, touch->object),
               counted(checker, texture->levels, "level"));
    else
        report_texel(checker, touch, resource, size);
    return false;
}

bool find_in_resource(Checker *checker, Touch *touch, const uint32_t place[4]) {
    const Resource *resource = resource_of(checker, touch->object);
    const Block *block = checker->blocks[checked_object(checker, touch->object)->argument];
    if (resource->array_length && touch->element >= bound_count(checker, touch->object))
        return false;
    if (resource->kind == RESOURCE_TEXTURE)
        return find_in_texture(checker, touch, resource,
                               (KilnTextureDescriptor *)block->bytes + touch->element, place);
    touch->start = block->bytes;
    touch->object_size = block->size;
    if (resource->array_length) {
        KilnBufferDescriptor *buffer = (KilnBufferDescriptor *)block->bytes + touch->element;
        touch->start = (char *)buffer + buffer->data_offset;
        touch->object_size = buffer->size;
    }
    if (resource_is_buffer_of_rows(resource))
        touch->object_size =
            align_up(layout_of(&checker->launch->module->layouts, resource->type, resource->layout)->size,
                     CONSTANT_ROW);
    return find_in_buffer(checker, touch, resource, place[0], place[1]);
}
