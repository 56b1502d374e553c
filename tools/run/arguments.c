#include "tools/run/arguments.h"

#include "driver/option_values.h"
#include "ir/descriptors.h"
#include "ir/passes/memory/pointer_identities.h"
#include "tools/run/addresses.h"
#include "tools/run/data/values.h"

#include <string.h>

enum { MOST_ARRAY_RESOURCES = 1 << 16 };

typedef struct Binder {
    Launch *launch;
    Module *module;
    Arena *arena;
    const Interface *source;
    const ReadMembers *read;
    Layouts source_layouts;
    const StringVec *arguments;
    bool *is_taken;
    NamedArrays *arrays;
    Bytes names; // all that could be given
    Vec(const Datum *) data;
} Binder;

// The last one holds. Returns NULL if none is given.
static const char *take_value(Binder *binder, const char *name) {
    const char *value = NULL;
    size_t length = strlen(name);
    for (uint32_t i = 0; i < binder->arguments->count; i++) {
        const char *argument = binder->arguments->items[i];
        if (strncmp(argument, name, length) == 0 && argument[length] == '=') {
            binder->is_taken[i] = true;
            value = argument + length + 1;
        }
    }
    return value;
}

static void offer_name(Binder *binder, const char *name) {
    bytes_printf(binder->arena, &binder->names, "%s%s", binder->names.count ? ", " : "", name);
}

static bool check(Binder *binder, const char *name, const char *type, Location at, const char *problem) {
    if (problem)
        report_error(binder->module->diagnostics, at, "bad value for '%s' (%s): %s", name, type, problem);
    return !problem;
}

static void report_missing(Binder *binder, const char *name, const char *type, Location at) {
    report_error(binder->module->diagnostics, at, "'%s' (%s) is not given; set it with --arg %s=VALUE", name,
                 type, name);
}

static Datum *datum_of(Binder *binder, const NamedArray *named) {
    vec_push(binder->arena, binder->arrays, *named);
    Datum datum = {named->array.bytes, named->array.size, .width = 1, 1, 1, 1, 1};
    Datum *made = arena_copy(binder->arena, &datum, sizeof datum);
    vec_push(binder->arena, &binder->data, made);
    return made;
}

static void name_null(Binder *binder, const char *name, const Datum *datum) {
    vec_push(binder->arena, binder->arrays,
             {name, {datum->bytes, 0, packed_element(binder->arena, SCALAR_U8, 1)}, .is_null = true});
}

static const char *read_one(Binder *binder, const char *value, const Element *stored, Array *array) {
    const char *problem = read_array(binder->arena, value, stored, array);
    if (problem || element_count(array) == 1)
        return problem;
    return arena_printf(binder->arena, "it takes %u number%s, not %zu", array->element.leaves.count,
                        array->element.leaves.count == 1 ? "" : "s", scalar_count(array));
}

// Devices lack formats of three channels, so those get a fourth that nothing reads.
static TexelFormat format_for(const DataType *texel) {
    uint32_t channels = texel->rows * texel->columns;
    Scalar scalar = texel->scalar == SCALAR_MIN16_FLOAT                                  ? SCALAR_F32
                    : texel->scalar == SCALAR_MIN16_INT                                  ? SCALAR_I32
                    : texel->scalar == SCALAR_MIN16_UINT || texel->scalar == SCALAR_BOOL ? SCALAR_U32
                                                                                         : texel->scalar;
    return (TexelFormat){scalar, channels + (channels == 3)};
}

static const char *size_texture(Datum *datum, const Array *array, TextureShape shape, bool is_arrayed) {
    static const char *const SIZES[] = {"N", "WxH", "WxHxD"};
    uint32_t axes = shape == SHAPE_CUBE ? 2 : texture_dimensions(shape),
             wanted = axes + (is_arrayed || shape == SHAPE_CUBE);
    uint32_t *sizes[] = {&datum->width, &datum->height, &datum->depth}, rank = array_rank(array);
    if (wanted == 1)
        datum->width = (uint32_t)element_count(array);
    else if (rank < axes || rank > wanted)
        return SIZES[wanted - 1];
    for (uint32_t i = 0; wanted > 1 && i < rank; i++)
        *(i < axes ? sizes[i] : &datum->layers) = array->shape[i];
    return shape == SHAPE_CUBE && (datum->layers % CUBE_FACES || datum->width != datum->height) ? "WxWx6"
                                                                                                : NULL;
}

static const char *read_texture(Binder *binder, const char *name, const char *value, const DataType *texel,
                                TextureShape shape, bool is_arrayed, Datum **datum) {
    TexelFormat format = format_for(texel);
    NamedArray named = {name,
                        .stored = packed_element(binder->arena, format.scalar, texel->rows * texel->columns)};
    named.array.element = named.stored;
    named.array.element.stride = format.channels * scalar_size(format.scalar);
    const char *problem = read_array(binder->arena, value, &named.stored, &named.array);
    if (problem)
        return problem;
    *datum = datum_of(binder, &named);
    (*datum)->format = format;
    const char *size = size_texture(*datum, &named.array, shape, is_arrayed);
    return size ? arena_printf(binder->arena, "it needs a size, as in zeros:%s or %s:1,2,3", size, size)
                : NULL;
}

static uint32_t sampler_bits(const SamplerState *state) {
    static const uint32_t ADDRESSING[] = {SAMPLER_CLAMP_TO_EDGE, SAMPLER_REPEAT, SAMPLER_MIRROR,
                                          SAMPLER_CLAMP_TO_BORDER, SAMPLER_MIRROR};
    return (state->unnormalized ? 0 : SAMPLER_NORMALIZED) | ADDRESSING[state->address] |
           (state->linear_mag ? SAMPLER_LINEAR : SAMPLER_NEAREST);
}

static const char *read_kernel_argument(Binder *binder, const KernelArgument *argument, const char *value,
                                        Datum **datum) {
    Arena *arena = binder->arena;
    bool is_local_size = strncmp(value, "local:", strlen("local:")) == 0;
    *datum = arena_new(arena, Datum);
    if (argument->kind == ARGUMENT_LOCAL) {
        uint32_t bytes = 0;
        bool is_size = is_local_size && parse_number(value + strlen("local:"), &bytes) && bytes;
        (*datum)->size = bytes;
        return is_size ? NULL : "a local pointer takes local:BYTES";
    }
    if (is_local_size)
        return "it is not a local pointer";
    if (argument->kind == ARGUMENT_IMAGE)
        return read_texture(binder, argument->name, value, argument->type, argument->shape,
                            argument->is_arrayed, datum);
    if (argument->kind == ARGUMENT_SAMPLER ||
        (argument->type_name && strcmp(argument->type_name, "sampler_t") == 0)) {
        const char *problem = read_sampler(arena, value, &(*datum)->sampler);
        (*datum)->size = sizeof(uint32_t);
        (*datum)->bytes = arena_copy(arena, &(uint32_t){sampler_bits(&(*datum)->sampler)}, sizeof(uint32_t));
        return problem;
    }
    if (is_buffer_argument(argument) && strcmp(value, "null") == 0) {
        **datum = (Datum){arena_alloc(arena, sizeof(uint32_t)), sizeof(uint32_t), .is_null = true};
        name_null(binder, argument->name, *datum);
        return NULL;
    }
    NamedArray named = {argument->name,
                        {.element = element_of(&binder->source_layouts, argument->type, LAYOUT_OPENCL)}};
    const char *problem = argument->kind == ARGUMENT_VALUE
                              ? read_one(binder, value, &named.stored, &named.array)
                              : read_array(arena, value, &named.stored, &named.array);
    *datum = datum_of(binder, &named);
    return problem;
}

void bind_kernel_value(Launch *launch, const KernelArgument *argument, const char *value, Binding *binding) {
    Arena *arena = launch->module->arena;
    Binder binder = {launch, launch->module, arena, .source_layouts = {arena}, .arrays = &(NamedArrays){0}};
    Datum *datum = NULL;
    if (check(&binder, argument->name, argument->type_name ? argument->type_name : "argument",
              argument->location, read_kernel_argument(&binder, argument, value, &datum)))
        vec_push(arena, binding, datum);
}

// The global or constant pointer that `value` names, or UNSET.
static uint32_t buffer_named(const EntryPoint *kernel, const char *value) {
    for (uint32_t i = 0; value && strcmp(value, "null") != 0 && i < kernel->arguments.count; i++)
        if (is_buffer_argument(&kernel->arguments.items[i]) &&
            strcmp(kernel->arguments.items[i].name, value) == 0)
            return i;
    return UNSET;
}

// Gives an argument the buffer of another, which it prints and saves in its own type.
static void bind_same_buffer(Binder *binder, const EntryPoint *kernel, uint32_t index, uint32_t owner) {
    const KernelArgument *argument = &kernel->arguments.items[index];
    for (uint32_t steps = 0, next = 0;
         (next = buffer_named(kernel, take_value(binder, kernel->arguments.items[owner].name))) != UNSET;
         owner = next)
        if (++steps > kernel->arguments.count) {
            check(binder, argument->name, argument->type_name ? argument->type_name : "argument",
                  argument->location, "the argument that it names has no data of its own");
            return;
        }
    Binding shared = binder->launch->arguments[index] = binder->launch->arguments[owner];
    if (shared.count && shared.items[0]->is_null)
        name_null(binder, argument->name, shared.items[0]);
    if (!shared.count || shared.items[0]->is_null)
        return;
    Element element = element_of(&binder->source_layouts, argument->type, LAYOUT_OPENCL);
    if (!element.leaves.count)
        element = packed_element(binder->arena, SCALAR_U8, 1);
    const Datum *datum = shared.items[0];
    vec_push(binder->arena, binder->arrays,
             {argument->name, {datum->bytes, datum->size / element.stride * element.stride, element}});
}

static void bind_kernel(Binder *binder, const EntryPoint *kernel) {
    Launch *launch = binder->launch;
    launch->arguments = arena_array(binder->arena, Binding, launch->entry->arguments.count);
    for (uint32_t i = 0; i < kernel->arguments.count; i++) {
        KernelArgument argument = kernel->arguments.items[i];
        if (argument.kind == ARGUMENT_IMAGE) // its texel shows only once the built-ins are linked
            argument.type = launch->entry->arguments.items[i].type;
        const char *value = take_value(binder, argument.name),
                   *type = argument.type_name ? argument.type_name : "argument";
        Datum *datum = NULL;
        offer_name(binder, argument.name);
        if (is_buffer_argument(&argument) && buffer_named(kernel, value) != UNSET)
            continue;
        if (!value)
            report_missing(binder, argument.name, type, argument.location);
        else if (check(binder, argument.name, type, argument.location,
                       read_kernel_argument(binder, &argument, value, &datum)))
            vec_push(binder->arena, &launch->arguments[i], datum);
    }
    for (uint32_t i = 0; i < kernel->arguments.count; i++) {
        uint32_t owner = buffer_named(kernel, take_value(binder, kernel->arguments.items[i].name));
        if (is_buffer_argument(&kernel->arguments.items[i]) && owner != UNSET)
            bind_same_buffer(binder, kernel, i, owner);
    }
}

static NamedArray typed_array(Binder *binder, const char *name, const DataType *type,
                              const Resource *resource, const Resource *declared) {
    return (NamedArray){name,
                        {.element = element_of(&binder->module->layouts, type, resource->layout)},
                        element_of(&binder->source_layouts, type, declared->layout)};
}

static Datum *bind_members(Binder *binder, const char *name, const Resource *resource,
                           const Resource *declared) {
    Arena *arena = binder->arena;
    NamedArray whole = typed_array(binder, name, resource->type, resource, declared);
    const Layout *layout = layout_of(&binder->module->layouts, resource->type, resource->layout);
    allocate_elements(arena, &whole.array, 1);
    for (uint32_t i = 0; i < resource->type->members.count; i++) {
        const DataMember *member = &resource->type->members.items[i];
        const char *dotted = arena_printf(arena, "%s.%s", name, member->name),
                   *plain = resource->is_cbuffer_block ? member->name : dotted;
        const char *value = take_value(binder, dotted), *type = data_type_name(arena, member->type);
        value = value ? value : take_value(binder, member->name);
        offer_name(binder, plain);
        NamedArray part = typed_array(binder, plain, member->type, resource, declared);
        if (!value && resource->is_used && is_member_read(binder->read, member))
            report_missing(binder, plain, type, resource->location);
        if (value && part.stored.stride &&
            check(binder, plain, type, resource->location,
                  read_one(binder, value, &part.stored, &part.array)))
            memcpy(whole.array.bytes + layout->offsets[i], part.array.bytes,
                   layout_of(&binder->module->layouts, member->type, resource->layout)->size);
    }
    return datum_of(binder, &whole);
}

static const char *read_resource(Binder *binder, const char *name, const char *value,
                                 const Resource *resource, const Resource *declared, Datum **datum) {
    *datum = arena_new(binder->arena, Datum);
    if (resource->kind == RESOURCE_SAMPLER)
        return read_sampler(binder->arena, value, &(*datum)->sampler);
    if (resource->kind == RESOURCE_TEXTURE)
        return read_texture(binder, name, value, resource->type, resource->shape, resource->is_arrayed,
                            datum);
    if (!resource_is_buffer(resource))
        return "only a job file can describe it";
    NamedArray named = typed_array(
        binder, name, resource->kind == RESOURCE_RAW_BUFFER ? NULL : resource->type, resource, declared);
    const char *problem = resource_is_buffer_of_rows(resource)
                              ? read_one(binder, value, &named.stored, &named.array)
                              : read_array(binder->arena, value, &named.stored, &named.array);
    *datum = datum_of(binder, &named);
    return problem;
}

static void bind_counter(Binder *binder, const char *name, const Resource *resource, Datum *datum) {
    NamedArray counter = {
        arena_printf(binder->arena, "%s.counter", name),
        {(char *)&datum->counter, sizeof datum->counter, packed_element(binder->arena, SCALAR_U32, 1)}};
    const char *value = take_value(binder, counter.name);
    if (value)
        check(binder, counter.name, "uint", resource->location,
              parse_number(value, &datum->counter) ? NULL : "expected a count");
    vec_push(binder->arena, binder->arrays, counter);
}

// It has the name that it has on the targets where it is a resource of its own.
static void bind_held_sampler(Binder *binder, const Resource *texture, uint32_t index, Datum *datum) {
    const char *name = texture->array_length
                           ? arena_printf(binder->arena, "%s_sampler[%u]", texture->name, index)
                           : arena_printf(binder->arena, "%s_sampler", texture->name);
    const char *value = take_value(binder, name);
    offer_name(binder, name);
    if (value)
        check(binder, name, "SamplerState", texture->location,
              read_sampler(binder->arena, value, &datum->sampler));
    else if (map_get(&binder->read->sampled, texture->name))
        report_missing(binder, name, "SamplerState", texture->location);
}

static void bind_resource(Binder *binder, const Resource *resource, const Resource *declared,
                          Binding *binding) {
    Arena *arena = binder->arena;
    const char *type = resource_type_name(arena, resource);
    for (uint32_t i = 0; (i == 0 || i < resource->array_length) && i < MOST_ARRAY_RESOURCES; i++) {
        const char *name =
            resource->array_length ? arena_printf(arena, "%s[%u]", resource->name, i) : resource->name;
        const char *value = take_value(binder, name);
        Datum *datum = NULL;
        if (!value && i && resource->array_length == UNBOUNDED)
            break;
        if (!value && resource_is_buffer_of_rows(resource) && resource->type->kind == DATA_STRUCT) {
            datum = bind_members(binder, name, resource, declared);
        } else {
            offer_name(binder, name);
            if (!value && resource->is_used)
                report_missing(binder, name, type, resource->location);
            if (!value || !check(binder, name, type, resource->location,
                                 read_resource(binder, name, value, resource, declared, &datum)))
                break;
        }
        if (resource->has_counter || resource->is_append)
            bind_counter(binder, name, resource, datum);
        if (resource->holds_sampler)
            bind_held_sampler(binder, resource, i, datum);
        vec_push(arena, binding, datum);
    }
}

static void bind_shader(Binder *binder) {
    const Interface *interface = &binder->module->interface;
    binder->launch->resources = arena_array(binder->arena, Binding, interface->resources.count);
    for (uint32_t i = 0; i < interface->resources.count; i++) {
        const Resource *resource = &interface->resources.items[i];
        uint32_t declared = resource->flattened_from == UNSET ? i : resource->flattened_from;
        if (resource_is_bound(resource) && declared < binder->source->resources.count)
            bind_resource(binder, resource, &binder->source->resources.items[declared],
                          &binder->launch->resources[i]);
    }
    for (uint32_t i = 0; i < binder->source->spec_constants.count; i++) {
        const SpecConstant *constant = &interface->spec_constants.items[i];
        const char *value = take_value(binder, constant->name);
        offer_name(binder, constant->name);
        if (value && !parse_scalar(value, constant->scalar, &binder->launch->spec_values[i]))
            check(binder, constant->name, scalar_name(constant->scalar), (Location){0},
                  "expected one number of that type");
    }
    vec_each(name, &binder->module->unlisted_constants) {
        take_value(binder, *name);
        offer_name(binder, *name);
    }
}

// A buffer of the shader's, or else an argument that only addresses lead to, which is read like a raw buffer.
static Array addressed_data(Binder *binder, const char *name) {
    vec_each(named, binder->arrays)
        if (strcmp(named->name, name) == 0)
            return named->array;
    const char *value = take_value(binder, name);
    NamedArray named = {name};
    if (!value)
        report_missing(binder, name, "what an address points at", (Location){0});
    else if (check(binder, name, "raw data", (Location){0},
                   read_array(binder->arena, value, &named.stored, &named.array)))
        datum_of(binder, &named);
    return named.array;
}

static void bind_addresses(Binder *binder, const NamedAddresses *addresses) {
    Array *targets = arena_array(binder->arena, Array, addresses->count);
    for (uint32_t i = 0; i < addresses->count; i++) {
        const NamedAddress *address = &addresses->items[i];
        targets[i] = addressed_data(binder, address->name);
        if (targets[i].bytes && address->offset >= targets[i].size)
            report_error(binder->module->diagnostics, (Location){0},
                         "an address lies past the %zu bytes of '%s'", targets[i].size, address->name);
    }
    vec_each(holder, &binder->data)
        find_marks(binder->launch, *holder, addresses, targets);
}

bool bind_arguments(Launch *launch, const Interface *source, const ReadMembers *read,
                    const StringVec *arguments, NamedArrays *arrays) {
    Module *module = launch->module;
    NamedAddresses addresses = {0};
    const StringVec marked =
        module->target->is_vulkan ? mark_addresses(module->arena, arguments, &addresses) : *arguments;
    arguments = &marked;
    Binder binder = {
        launch, module,          module->arena, source,
        read,   {module->arena}, arguments,     arena_array(module->arena, bool, arguments->count),
        arrays};
    if (source->entries.items[0].is_kernel)
        bind_kernel(&binder, &source->entries.items[0]);
    else
        bind_shader(&binder);
    if (addresses.count)
        bind_addresses(&binder, &addresses);
    for (uint32_t i = 0; i < arguments->count; i++)
        if (!binder.is_taken[i])
            report_error(module->diagnostics, (Location){0}, "'%s' has no argument '%.*s'; it has: %s",
                         launch->entry->name, (int)strcspn(arguments->items[i], "="), arguments->items[i],
                         binder.names.count ? binder.names.items : "none");
    return !module->diagnostics->error_count;
}
