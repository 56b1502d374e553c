// Checks that the interface's records are whole, and agree with each other and with the functions.
#include "ir/build.h"
#include "ir/kernel_signature.h"
#include "ir/verify/checks.h"

#include <string.h>

enum {
    MOST_COLUMNS = 4,
    MOST_ROWS = 1 << 16,
    MOST_STREAMS = 4,
    MOST_CONTROL_POINTS = 32,
    MOST_COMPONENTS = 1024,
    MOST_NESTED_MEMBERS = 1 << 20,
};

static bool is_unset_or_below(uint32_t index, uint32_t count) {
    return index == UNSET || index < count;
}

static bool is_whole_entry(const Interface *interface, const EntryPoint *entry) {
    vec_each(element, &entry->elements)
        if (!element->rows || !element->columns || element->columns > MOST_COLUMNS)
            return false;
    vec_each(argument, &entry->arguments)
        if (!argument->name || !is_unset_or_below(argument->resource, interface->resources.count) ||
            !is_unset_or_below(argument->spec_constant, interface->spec_constants.count))
            return false;
    for (size_t axis = 0; axis < COUNT_OF(entry->group_size_constants); axis++)
        if (!is_unset_or_below(entry->group_size_constants[axis], interface->spec_constants.count))
            return false;
    return entry->name && is_unset_or_below(entry->payload, interface->resources.count) &&
           is_unset_or_below(entry->hit_attributes, interface->resources.count);
}

const char *check_interface(Module *module) {
    const Interface *interface = &module->interface;
    vec_each(entry, &interface->entries)
        if (!entry->function || !is_whole_entry(interface, entry))
            return "an entry point's record is incomplete";
    vec_each(import, &interface->imports)
        if (!is_whole_entry(interface, import))
            return "an imported function's record is incomplete";
    vec_each(resource, &interface->resources) {
        bool needs_type = resource->kind != RESOURCE_RAW_BUFFER && resource->kind != RESOURCE_SAMPLER &&
                          resource->kind != RESOURCE_ACCELERATION_STRUCTURE &&
                          resource->kind != RESOURCE_FEEDBACK_TEXTURE;
        if (!resource->name || (needs_type && !resource->type))
            return "a resource's record is incomplete";
    }
    return NULL;
}

// Types

// A type may name another many times, so it can be far larger than its text.
typedef struct Measure {
    uint64_t bytes, members;
    bool is_whole;
    bool names_pointee; // which only the type of a value may, so that no type contains itself
} Measure;

typedef struct Checker {
    Module *module;
    const Interface *interface;
    Map measures; // by type
} Checker;

static bool has_whole_shape(const DataType *type) {
    switch (type->kind) {
    case DATA_SCALAR: return type->rows == 1 && type->columns == 1;
    case DATA_VECTOR: return type->rows == 1 && type->columns - 1 < MOST_COMPONENTS;
    case DATA_MATRIX: return type->rows - 1 < MOST_COLUMNS && type->columns - 1 < MOST_COLUMNS;
    case DATA_ARRAY: return type->element;
    default: return type->name;
    }
}

static Measure measure(Checker *checker, const DataType *type);

static void measure_operands(Checker *checker, const SpirvOperands *operands, Measure *sum) {
    const Interface *interface = checker->interface;
    vec_each(operand, operands) {
        Measure inner = operand->type ? measure(checker, operand->type) : (Measure){0};
        const Resource *resource =
            operand->value < interface->resources.count ? &interface->resources.items[operand->value] : NULL;
        sum->members += inner.members + 1;
        sum->names_pointee |= inner.names_pointee;
        switch (operand->kind) {
        case SPIRV_OPERAND_LITERAL:
        case SPIRV_OPERAND_CONSTANT:
            sum->is_whole &= inner.is_whole && operand->type->kind == DATA_SCALAR;
            break;
        case SPIRV_OPERAND_SPEC_CONSTANT:
            sum->is_whole &= operand->value < interface->spec_constants.count;
            break;
        case SPIRV_OPERAND_STRING: sum->is_whole &= operand->text != NULL; break;
        case SPIRV_OPERAND_TYPE: sum->is_whole &= inner.is_whole; break;
        case SPIRV_OPERAND_RESOURCE_TYPE:
            sum->names_pointee |= resource && resource->kind == RESOURCE_POINTEE;
            sum->is_whole &=
                resource &&
                (resource->kind == RESOURCE_POINTEE || resource->kind == RESOURCE_TEXTURE ||
                 resource->kind == RESOURCE_SAMPLER || resource->kind == RESOURCE_ACCELERATION_STRUCTURE);
            break;
        }
    }
}

static bool are_whole_decorations(Checker *checker, const SpirvDecorations *decorations) {
    Measure sum = {.is_whole = true};
    vec_each(decoration, decorations)
        measure_operands(checker, &decoration->operands, &sum);
    return sum.is_whole && !sum.names_pointee;
}

static Measure measure(Checker *checker, const DataType *type) {
    const Measure *known = map_get(&checker->measures, type);
    if (known)
        return *known;
    Measure sum = {type->size, 0,
                   has_whole_shape(type) && (type->kind == DATA_STRUCT || !type->members.count)};
    if (sum.is_whole && type->kind == DATA_ARRAY) {
        sum = measure(checker, type->element);
        sum.bytes *= type->length;
    } else if (type->kind != DATA_STRUCT) {
        sum.bytes = (uint64_t)scalar_size(type->scalar) * type->rows * type->columns;
        sum.is_whole &= type->scalar != SCALAR_VOID;
    }
    uint64_t member_bytes = 0;
    vec_each(member, &type->members) {
        Measure inner = measure(checker, member->type);
        sum.is_whole &= inner.is_whole && are_whole_decorations(checker, &member->decorations);
        sum.names_pointee |= inner.names_pointee;
        sum.members += inner.members + 1;
        member_bytes += inner.bytes;
    }
    measure_operands(checker, &type->spirv_operands, &sum);
    sum.is_whole &= !type->spirv_opcode ||
                    (type->kind == DATA_STRUCT && !type->members.count && type->spirv_opcode <= UINT16_MAX &&
                     !(type->alignment & (type->alignment - 1)));
    sum.bytes = sum.bytes ? sum.bytes : member_bytes;
    sum.is_whole &= sum.bytes <= UINT32_MAX && sum.members <= MOST_NESTED_MEMBERS;
    map_put(checker->module->arena, &checker->measures, type,
            arena_copy(checker->module->arena, &sum, sizeof sum));
    return sum;
}

static bool is_whole_type(Checker *checker, const DataType *type) {
    return type && measure(checker, type).is_whole && !measure(checker, type).names_pointee;
}

// Resources

static bool has_fitting_shape(const Resource *resource) {
    TextureShape shape = resource->shape;
    if (resource->kind == RESOURCE_FEEDBACK_TEXTURE)
        return shape == SHAPE_2D && !resource->is_multisampled && resource->feedback_kind <= 1;
    if (resource->kind != RESOURCE_TEXTURE)
        return !resource->holds_sampler;
    const DataType *texel = resource->type;
    return texel->kind <= DATA_VECTOR && texel->columns <= MOST_COLUMNS &&
           (!resource->is_arrayed || shape == SHAPE_1D || shape == SHAPE_2D || shape == SHAPE_CUBE) &&
           (!resource->is_multisampled || shape == SHAPE_2D || shape == SHAPE_SUBPASS) &&
           (!resource->is_writable || (shape != SHAPE_CUBE && shape != SHAPE_SUBPASS));
}

static const char *check_resource(Checker *checker, const Resource *resource) {
    ResourceKind kind = resource->kind;
    bool is_block = kind == RESOURCE_CONSTANT_BUFFER || kind == RESOURCE_TEXTURE_BUFFER;
    bool is_read_only = is_block || kind == RESOURCE_SAMPLER || kind == RESOURCE_ACCELERATION_STRUCTURE;
    if (resource->type &&
        (!is_whole_type(checker, resource->type) || (is_block && resource->type->kind != DATA_STRUCT)))
        return "type";
    if (kind == RESOURCE_NODE_RECORD && resource->type->kind != DATA_STRUCT)
        return "type";
    if (!has_fitting_shape(resource))
        return "shape";
    if ((is_read_only && resource->is_writable && !resource->is_shader_record) ||
        (resource->has_counter && (kind != RESOURCE_STRUCTURED_BUFFER || !resource->is_writable)))
        return "access";
    if (!resource_is_bound(resource) && !resource->is_passed &&
        (resource->array_length || resource->is_from_heap))
        return "array length";
    if (!is_unset_or_below(resource->vulkan_register_class, REGISTER_CLASS_COUNT))
        return "register class";
    if (!are_whole_decorations(checker, &resource->decorations))
        return "decoration";
    if (kind == RESOURCE_POINTEE && (!resource->alignment || resource->alignment & (resource->alignment - 1)))
        return "alignment";
    return resource->kernel == UNSET && resource->argument == UNSET ? NULL : "kernel";
}

// Entry points

static bool has_kind(const Interface *interface, uint32_t index, ResourceKind kind) {
    return index != UNSET && interface->resources.items[index].kind == kind;
}

static bool is_whole_element(Checker *checker, const EntryPoint *entry, const SignatureElement *element) {
    Stage stage = entry->stage;
    bool has_place = element->direction == DIRECTION_PATCH ? stage == STAGE_HULL || stage == STAGE_DOMAIN
                     : element->direction == DIRECTION_PRIMITIVE ? stage == STAGE_MESH
                                                                 : true;
    return has_place && element->name && are_whole_decorations(checker, &element->decorations) &&
           (element->semantic || element->vulkan_builtin || element->vulkan_builtin_id != UNSET) &&
           is_whole_type(checker, element->type) && scalar_size(element->scalar) > 1 &&
           element->rows <= MOST_ROWS && element->stream < MOST_STREAMS &&
           is_unset_or_below(element->packed_row, MOST_ROWS) &&
           is_unset_or_below(element->packed_column, MOST_COLUMNS - element->columns + 1) &&
           (!element->semantic_indices.count || element->semantic_indices.count == element->rows);
}

// A bool is a value of one bit.
static bool is_value_of(Module *module, LLVMTypeRef llvm, const DataType *type) {
    if (type->scalar == SCALAR_VOID)
        return llvm == module->void_type && type->kind == DATA_SCALAR;
    return type->kind <= DATA_VECTOR &&
           (type->scalar == SCALAR_BOOL ? llvm == vector_of(module->i1, type->columns)
                                        : llvm == data_llvm_type(module, type));
}

bool fits_linked_function(Module *module, const EntryPoint *record, LLVMTypeRef type) {
    const KernelArgument *result = record->arguments.items;
    unsigned count = LLVMCountParamTypes(type), next = 0;
    LLVMTypeRef *parameters = arena_array(module->arena, LLVMTypeRef, count);
    LLVMGetParamTypes(type, parameters);
    vec_each(argument, &record->arguments) {
        if (argument == result || argument->resource != UNSET)
            continue;
        if (next == count || !is_value_of(module, parameters[next], argument->type))
            return false;
        next++;
    }
    return next == count &&
           (result->resource == UNSET ? is_value_of(module, LLVMGetReturnType(type), result->type)
                                      : LLVMGetReturnType(type) == module->void_type);
}

static bool has_linked_arguments(Checker *checker, const EntryPoint *record) {
    vec_each(argument, &record->arguments) {
        bool is_void =
            argument == record->arguments.items && argument->type && argument->type->kind == DATA_SCALAR;
        if (!(is_void || is_whole_type(checker, argument->type)) ||
            (argument->resource != UNSET &&
             !has_kind(checker->interface, argument->resource, RESOURCE_PARAMETER)))
            return false;
    }
    return record->arguments.count && record->mangled_name;
}

static bool is_opaque(LLVMTypeRef type, const char *name) {
    return LLVMGetTypeKind(type) == LLVMTargetExtTypeKind &&
           strcmp(LLVMGetTargetExtTypeName(type), name) == 0;
}

static bool fits_parameter(const KernelArgument *argument, LLVMValueRef function, unsigned index) {
    LLVMTypeRef type = LLVMTypeOf(LLVMGetParam(function, index)), by_value = byval_type(function, index);
    unsigned space = LLVMGetTypeKind(type) == LLVMPointerTypeKind ? LLVMGetPointerAddressSpace(type) : UNSET;
    switch (argument->kind) {
    case ARGUMENT_GLOBAL: return !by_value && (space == SPACE_GLOBAL || space == SPACE_GENERIC);
    case ARGUMENT_CONSTANT: return !by_value && space == SPACE_CONSTANT;
    case ARGUMENT_LOCAL: return !by_value && space == SPACE_LOCAL;
    case ARGUMENT_IMAGE:
        return is_opaque(type, "spirv.Image") && argument->shape != SHAPE_CUBE &&
               argument->shape != SHAPE_SUBPASS;
    case ARGUMENT_SAMPLER: return is_opaque(type, "spirv.Sampler");
    default:
        return by_value ? space == SPACE_PRIVATE
                        : space == UNSET && LLVMGetTypeKind(type) != LLVMTargetExtTypeKind;
    }
}

static const char *check_kernel(Checker *checker, const EntryPoint *kernel) {
    LLVMValueRef function = kernel->function;
    if (kernel->stage != STAGE_COMPUTE || kernel->elements.count ||
        strcmp(kernel->name, name_of(function)) != 0 ||
        LLVMGetFunctionCallConv(function) != LLVMSPIRKERNELCallConv)
        return "function";
    if (kernel->arguments.count != LLVMCountParams(function))
        return "list of arguments";
    vec_each(argument, &kernel->arguments)
        if (!is_whole_type(checker, argument->type) || argument->resource != UNSET ||
            argument->launch_value || argument->spec_constant != UNSET ||
            !fits_parameter(argument, function, argument - kernel->arguments.items))
            return "argument";
    const uint32_t *size = kernel->group_size;
    return !size[0] == !size[1] && !size[1] == !size[2] ? NULL : "group size";
}

static bool is_plain_function(Module *module, LLVMValueRef function) {
    return LLVMGlobalGetValueType(function) == LLVMFunctionType(module->void_type, NULL, 0, false) &&
           !LLVMGetFirstUse(function) && LLVMGetFunctionCallConv(function) == LLVMCCallConv;
}

static bool has_its_payloads(const Interface *interface, const EntryPoint *entry) {
    bool is_hit = entry->stage == STAGE_ANY_HIT || entry->stage == STAGE_CLOSEST_HIT;
    if (is_hit ? !has_kind(interface, entry->hit_attributes, RESOURCE_HIT_ATTRIBUTES)
               : entry->hit_attributes != UNSET)
        return false;
    if (is_hit || entry->stage == STAGE_MISS)
        return has_kind(interface, entry->payload, RESOURCE_RAY_PAYLOAD);
    if (entry->stage == STAGE_CALLABLE)
        return has_kind(interface, entry->payload, RESOURCE_CALLABLE_DATA);
    return entry->payload == UNSET || has_kind(interface, entry->payload, RESOURCE_TASK_PAYLOAD);
}

static bool has_its_primitives(const EntryPoint *entry) {
    Primitive in = entry->input_primitive, out = entry->output_primitive;
    if (entry->input_control_points > MOST_CONTROL_POINTS ||
        entry->output_control_points > MOST_CONTROL_POINTS || entry->stream_mask >> MOST_STREAMS)
        return false;
    switch (entry->stage) {
    case STAGE_GEOMETRY: return in && in <= PRIMITIVE_PATCH && out <= PRIMITIVE_TRIANGLE;
    case STAGE_HULL: return entry->domain && entry->partitioning && out;
    case STAGE_DOMAIN: return entry->domain;
    case STAGE_MESH: return out;
    default: return true;
    }
}

static bool has_whole_ports(Checker *checker, const NodePorts *ports, bool are_outputs) {
    vec_each(port, ports) {
        if (!port->name || !port->target == are_outputs ||
            !is_unset_or_below(port->shares_limit_with, ports->count))
            return false;
        if (port->record && !(is_whole_type(checker, port->record) && port->record->kind == DATA_STRUCT &&
                              find_dispatch_grid(&checker->module->layouts, port->record).components <= 3))
            return false;
    }
    return true;
}

static bool is_whole_node(Checker *checker, const GraphNode *node) {
    bool has_grid = node->dispatch_grid[0] || node->max_dispatch_grid[0];
    return node->launch && node->name && has_grid == (node->launch == NODE_LAUNCH_BROADCASTING) &&
           node->inputs.count <= 1 && has_whole_ports(checker, &node->inputs, false) &&
           has_whole_ports(checker, &node->outputs, true);
}

static const char *check_shader(Checker *checker, const EntryPoint *entry) {
    Module *module = checker->module;
    Stage stage = entry->stage;
    const uint32_t *size = entry->group_size;
    if (!is_plain_function(module, entry->function) || entry->arguments.count)
        return "function";
    if (stage == STAGE_HULL ? !entry->patch_function || entry->patch_function == entry->function ||
                                  !is_plain_function(module, entry->patch_function)
                            : entry->patch_function != NULL)
        return "patch function";
    if (stage_has(stage, THREAD_GROUPS) && !(size[0] && size[1] && size[2]))
        return "group size";
    vec_each(element, &entry->elements)
        if (!is_whole_element(checker, entry, element))
            return "input or output";
    if (!has_its_payloads(checker->interface, entry))
        return "payload";
    if (stage == STAGE_NODE && !is_whole_node(checker, &entry->node))
        return "node";
    return has_its_primitives(entry) ? NULL : "primitive";
}

static const char *check_entry(Checker *checker, const EntryPoint *entry) {
    const Interface *interface = checker->interface;
    LLVMTypeRef type = LLVMGlobalGetValueType(entry->function);
    if (!*entry->name || entry_of(checker->module, entry->function) != entry)
        return "name or function";
    if (entry->is_kernel != interface->entries.items[0].is_kernel || entry->stage == STAGE_ROOT_SIGNATURE ||
        (!stage_has(entry->stage, OWN_PROFILE) && !interface->is_library))
        return "stage";
    if (entry->stage != STAGE_NODE &&
        (entry->node.launch || entry->node.inputs.count || entry->node.outputs.count))
        return "node";
    if (entry->denormals > DENORM_FLUSH)
        return "mode for denormals";
    if (entry->is_kernel)
        return check_kernel(checker, entry);
    if (entry->stage != STAGE_LIBRARY)
        return check_shader(checker, entry);
    return !entry->elements.count && !entry->patch_function && has_linked_arguments(checker, entry) &&
                   fits_linked_function(checker->module, entry, type)
               ? NULL
               : "argument";
}

static const char *check_rest(Checker *checker) {
    enum { OLDEST_MODEL = 60, NEWEST_MODEL = 69 };
    const Interface *interface = checker->interface;
    bool has_kernels = interface->entries.count && interface->entries.items[0].is_kernel;
    if (interface->shader_model &&
        (interface->shader_model < OLDEST_MODEL || interface->shader_model > NEWEST_MODEL))
        return "shader model";
    if (has_kernels && (interface->resources.count || interface->is_library))
        return "mix of kernels and shaders";
    if (interface->root_signature && interface->entries.count)
        return "root signature";
    vec_each(import, &interface->imports)
        if (!has_linked_arguments(checker, import))
            return "imported function";
    vec_each(constant, &interface->spec_constants)
        if (!constant->name || constant->scalar == SCALAR_VOID)
            return "specialization constant";
    vec_each(type, &interface->spirv_types)
        if (!*type || !measure(checker, *type).is_whole)
            return "type of inline SPIR-V";
    vec_each(subobject, &interface->subobjects)
        if (!subobject->name || !subobject->kind)
            return "subobject";
    return NULL;
}

const char *check_input_interface(Module *module) {
    Checker checker = {module, &module->interface};
    const char *part = NULL;
    vec_each(resource, &module->interface.resources)
        if ((part = check_resource(&checker, resource)))
            return arena_printf(module->arena, "the resource '%s' has a wrong %s", resource->name, part);
    vec_each(entry, &module->interface.entries)
        if ((part = check_entry(&checker, entry)))
            return arena_printf(module->arena, "the entry point '%s' has a wrong %s", entry->name, part);
    part = check_rest(&checker);
    return part ? arena_printf(module->arena, "the interface has a wrong %s", part) : NULL;
}
