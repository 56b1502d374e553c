// Checks each call of an operation against its row of ops.def, and against the records that it names.
#include "ir/build.h"
#include "ir/inline_spirv.h"
#include "ir/ops.h"
#include "ir/verify/checks.h"

#include <string.h>

enum { MOST_CHANNELS = 4, MOST_COMPONENTS = 16, MOST_TEXEL_BITS = 128 };

// One result or operand of a row: "w3?:name".
typedef struct Spec {
    char type_class, count, presence; // the last two may be 0
    const char *name;
    int name_length;
} Spec;

typedef struct Call {
    Module *module;
    LLVMValueRef value;
    Op op;
} Call;

static Spec read_spec(const char **text) {
    const char *at = *text;
    Spec spec = {*at++};
    if (*at && strchr("1234~", *at))
        spec.count = *at++;
    if (*at == '?' || *at == '*')
        spec.presence = *at++;
    spec.name = at + (*at == ':');
    spec.name_length = (int)strcspn(spec.name, " ");
    *text = spec.name + spec.name_length + (spec.name[spec.name_length] == ' ');
    return spec;
}

static bool is_named(const Spec *spec, const char *name) {
    return strncmp(spec->name, name, spec->name_length) == 0 && !name[spec->name_length];
}

static LLVMValueRef operand_named(const Call *call, const char *name) {
    unsigned slot = 0;
    for (const char *text = op_info(call->op)->operands; *text; slot++) {
        Spec spec = read_spec(&text);
        if (is_named(&spec, name))
            return op_operand(call->value, slot);
    }
    return NULL;
}

static LLVMTypeRef type_at(const Call *call, unsigned slot) {
    return LLVMTypeOf(op_operand(call->value, slot));
}

// Types

static bool is_integer(LLVMTypeRef type) {
    return LLVMGetTypeKind(component_type(type)) == LLVMIntegerTypeKind && component_bits(type) >= 8 &&
           component_bits(type) <= 64 && !(component_bits(type) & (component_bits(type) - 1));
}

static bool is_number(LLVMTypeRef type) {
    return is_integer(type) || is_float_type(type);
}

static bool is_matrix(LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMArrayTypeKind && LLVMGetArrayLength2(type) - 1 < MOST_CHANNELS &&
           is_number(LLVMGetElementType(type)) && component_count(LLVMGetElementType(type)) <= MOST_CHANNELS;
}

// The channels of a load, which may come with a status.
static LLVMTypeRef without_status(Module *module, LLVMTypeRef type) {
    return LLVMGetTypeKind(type) == LLVMStructTypeKind && LLVMCountStructElementTypes(type) == 2 &&
                   LLVMStructGetTypeAtIndex(type, 1) == module->i32
               ? LLVMStructGetTypeAtIndex(type, 0)
               : type;
}

static bool has_class(Module *module, LLVMTypeRef type, char type_class, LLVMTypeRef result) {
    switch (type_class) {
    case '-': return true;
    case 'v': return type == module->void_type;
    case 'b': return component_type(type) == module->i1;
    case 'i': return is_integer(type);
    case 'w': return component_type(type) == module->i32;
    case 'l': return type == module->i64;
    case 'k': return type == module->i32;
    case 'f': return is_float_type(type);
    case 's': return component_type(type) == module->f32;
    case 'n': return is_number(type);
    case 'c': return is_number(type) || component_type(type) == module->i1;
    case 'm':
        return is_number(type) || is_matrix(type) || type == module->handle_type ||
               spirv_type_of(module, type);
    case 't':
        type = without_status(module, type);
        return is_number(type) && component_count(type) <= MOST_CHANNELS;
    case 'h': return type == module->handle_type;
    case '=': return type == result;
    default: return type != module->void_type;
    }
}

static bool has_type(const Call *call, LLVMTypeRef type, const Spec *spec) {
    LLVMTypeRef result = LLVMTypeOf(call->value);
    unsigned count = component_count(type);
    return has_class(call->module, type, spec->type_class, result) && count <= MOST_COMPONENTS &&
           (count > 1 || !is_vector_type(type)) &&
           (!spec->count ||
            count == (spec->count == '~' ? component_count(result) : (unsigned)spec->count - '0'));
}

// Constants, which mean the same wherever they have the same name

static uint64_t choices_of(const Call *call, const Spec *spec) {
    static const struct {
        const char *name;
        uint32_t count;
    } FIXED[] = {{"operation", ATOMIC_COMPARE_EXCHANGE + 1},
                 {"reduction", REDUCE_XOR + 1},
                 {"channel", MOST_CHANNELS},
                 {"column_mask", 1 << MOST_CHANNELS},
                 {"stream", 4},
                 {"direction", 3},
                 {"clamped", 2},
                 {"committed", 2},
                 {"all", 2},
                 {"per_thread", 2},
                 {"own_flags", 2},
                 {"memory", MEMORY_ALL + 1},
                 {"semantics", 2 * SEMANTIC_REORDER_SCOPE},
                 {"opcode", UINT16_MAX + 1}};
    const Interface *interface = &call->module->interface;
    for (size_t i = 0; i < COUNT_OF(FIXED); i++)
        if (is_named(spec, FIXED[i].name))
            return FIXED[i].count;
    if (is_named(spec, "string") || is_named(spec, "set"))
        return interface->strings.count;
    switch (call->op) {
    case OP_HANDLE:
    case OP_PASSED_HANDLE: return interface->resources.count;
    case OP_SPEC_CONSTANT: return interface->spec_constants.count;
    case OP_CALL_IMPORT: return interface->imports.count;
    case OP_BARRIER: return 2 * BARRIER_ALL_DEVICES;
    case OP_RAY_VALUE: return RAY_STATUS;
    case OP_QUERY_VALUE: return RAY_VALUE_COUNT;
    case OP_HIT_VALUE: return HIT_VALUE_COUNT;
    default: return UINT64_MAX;
    }
}

static bool is_in_range(const Call *call, const Spec *spec, uint32_t value) {
    if (is_named(spec, "step"))
        return value == 1 || value == UINT32_MAX;
    if (is_named(spec, "alignment"))
        return value && !(value & (value - 1));
    return value < choices_of(call, spec);
}

// Handles

#define KIND(name) (1U << RESOURCE_##name)

static uint32_t kinds_for(Op op, const Spec *spec) {
    enum {
        BY_ADDRESS =
            KIND(CONSTANT_BUFFER) | KIND(TEXTURE_BUFFER) | KIND(STRUCTURED_BUFFER) | KIND(RAW_BUFFER),
        HANDED_ON = KIND(RAY_PAYLOAD) | KIND(CALLABLE_DATA) | KIND(HIT_ATTRIBUTES) | KIND(TASK_PAYLOAD) |
                    KIND(PARAMETER) | KIND(NODE_RECORD) | KIND(SPIRV_DESCRIPTOR) | KIND(SPIRV_VARIABLE) |
                    KIND(POINTEE),
    };
    static const struct {
        const char *name;
        uint32_t kinds;
    } NAMED[] = {{"texture", KIND(TEXTURE)},           {"sampler", KIND(SAMPLER)},
                 {"feedback", KIND(FEEDBACK_TEXTURE)}, {"scene", KIND(ACCELERATION_STRUCTURE)},
                 {"payload", KIND(RAY_PAYLOAD)},       {"attributes", KIND(HIT_ATTRIBUTES)},
                 {"data", KIND(CALLABLE_DATA)},        {"record", KIND(NODE_RECORD)}};
    switch (op) {
    case OP_DISPATCH_MESH: return KIND(TASK_PAYLOAD);
    case OP_RESOURCE_BARRIER: return KIND(TEXTURE) | KIND(STRUCTURED_BUFFER) | KIND(RAW_BUFFER);
    case OP_TEXTURE_SIZE:
    case OP_TEXTURE_LEVELS: return KIND(TEXTURE) | KIND(FEEDBACK_TEXTURE);
    case OP_BUFFER_SIZE: return KIND(STRUCTURED_BUFFER) | KIND(RAW_BUFFER);
    case OP_BUFFER_STRIDE:
    case OP_BUFFER_COUNT: return KIND(STRUCTURED_BUFFER);
    default: break;
    }
    for (size_t i = 0; i < COUNT_OF(NAMED); i++)
        if (is_named(spec, NAMED[i].name))
            return NAMED[i].kinds;
    return op_is(op, FAMILY_PATH)  ? (BY_ADDRESS & ~KIND(RAW_BUFFER)) | HANDED_ON
           : op_is(op, FAMILY_RAW) ? BY_ADDRESS
                                   : 0;
}

static const char *check_path(const Call *call, const Resource *resource) {
    Module *module = call->module;
    const DataType *type = resource->type;
    bool is_pointee = resource->kind == RESOURCE_POINTEE;
    unsigned start = buffer_path_start(call->op),
             first = start + (resource->kind == RESOURCE_NODE_RECORD
                                  ? RECORD_PATH_PREFIX
                                  : resource->kind == RESOURCE_STRUCTURED_BUFFER || is_pointee),
             count = op_operand_count(call->value);
    if (!type || first > count || (resource->is_passed && !resource_is_bound(resource)))
        return "the resource has no member path";
    for (unsigned i = start; i < count; i++)
        if (type_at(call, i) != (is_pointee && i == start ? module->i64 : module->i32))
            return "operand path has the wrong type";
    for (unsigned i = first; i < count; i++) {
        if (type->kind == DATA_STRUCT && (!LLVMIsAConstantInt(op_operand(call->value, i)) ||
                                          op_constant(call->value, i) >= type->members.count))
            return "the path names no member";
        type = data_step(module->arena, type, op_constant(call->value, i));
    }
    LLVMTypeRef moved = call->op == OP_BUFFER_STORE ? type_at(call, STORE_VALUE) : LLVMTypeOf(call->value);
    if (call->op == OP_SPIRV_REFERENCE || spirv_type_of(module, moved)) // SPIR-V's validator judges these
        return NULL;
    if (type->scalar == SCALAR_HANDLE && call->op == OP_BUFFER_LOAD && moved == module->i32)
        return NULL; // its number, on the way to DXIL
    bool fits = call->op == OP_BUFFER_ATOMIC
                    ? type->kind <= DATA_MATRIX && type->rows * type->columns == 1 &&
                          8 * scalar_size(type->scalar) == component_bits(moved)
                    : type->kind <= DATA_MATRIX && data_llvm_type(module, type) == moved;
    return fits ? NULL : "the path leads to another type";
}

static bool has_components(LLVMValueRef operand, unsigned count) {
    return !operand || component_count(LLVMTypeOf(operand)) == count;
}

static const char *check_texels(const Call *call, const Resource *texture) {
    LLVMValueRef stored = operand_named(call, "value");
    LLVMTypeRef texel = without_status(call->module, LLVMTypeOf(stored ? stored : call->value));
    bool is_filtered = op_is(call->op, FAMILY_SAMPLING);
    if (call->op == OP_GATHER || call->op == OP_GATHER_RAW ? component_count(texel) != MOST_CHANNELS
        : operand_named(call, "compare")                   ? component_count(texel) != 1
                                                           : component_count(texel) > MOST_CHANNELS)
        return "the texel has the wrong number of channels";
    if (call->op != OP_GATHER && call->op != OP_GATHER_RAW &&
        component_count(texel) * component_bits(texel) > MOST_TEXEL_BITS)
        return "the texel is too large";
    if (is_filtered &&
        (texture->is_multisampled || texture->shape == SHAPE_BUFFER || texture->shape == SHAPE_SUBPASS))
        return "the texture cannot be sampled";
    if ((call->op == OP_GATHER || call->op == OP_GATHER_RAW) && texture->shape != SHAPE_2D &&
        texture->shape != SHAPE_CUBE)
        return "the texture cannot be gathered from";
    return NULL;
}

static const char *check_texture(const Call *call, const Resource *texture) {
    unsigned axes = texture_dimensions(texture->shape), layers = texture->is_arrayed;
    LLVMValueRef coordinate = operand_named(call, "coordinate");
    switch (call->op) {
    case OP_TEXTURE_SIZE:
        return has_components(call->value, axes - (texture->shape == SHAPE_CUBE) + layers)
                   ? NULL
                   : "the result does not fit the texture's shape";
    case OP_TEXTURE_LEVELS: return texture->shape == SHAPE_BUFFER ? "a buffer has no levels" : NULL;
    case OP_SAMPLE_POSITION: return texture->is_multisampled ? NULL : "the texture is not multisampled";
    default: break;
    }
    if ((texture->shape == SHAPE_SUBPASS) != !coordinate ||
        !has_components(coordinate, axes + (call->op == OP_TEXTURE_LOD ? 0 : layers)) ||
        !has_components(operand_named(call, "offset"), axes) ||
        !has_components(operand_named(call, "ddx"), axes) ||
        !has_components(operand_named(call, "ddy"), axes))
        return "the operands do not fit the texture's shape";
    if (call->op == OP_WRITE_FEEDBACK)
        return NULL;
    if (op_is(call->op, FAMILY_TEXTURE) && texture->is_multisampled && call->op != OP_TEXTURE_ATOMIC &&
        !operand_named(call, "level"))
        return "the sample is missing";
    return check_texels(call, texture);
}

static const char *check_handle(const Call *call, const Spec *spec, const Resource *resource) {
    if (spec->type_class != 'h') // inline SPIR-V takes any
        return NULL;
    if (call->op == OP_SPIRV_REFERENCE)
        return op_operand_count(call->value) == SPIRV_REFERENCE_PATH &&
                       !(resource && resource->kind == RESOURCE_POINTEE)
                   ? NULL
               : resource ? check_path(call, resource)
                          : "a ray query has no members";
    bool is_sampler = resource && resource->holds_sampler && is_named(spec, "sampler");
    if (is_sampler || (!resource && is_named(spec, "query")))
        return NULL;
    if (!resource || !(kinds_for(call->op, spec) & 1U << resource->kind))
        return arena_printf(call->module->arena, "%s%s%s cannot be the %.*s", resource ? "'" : "",
                            resource ? resource->name : "a ray query", resource ? "'" : "", spec->name_length,
                            spec->name);
    bool is_written =
        op_info(call->op)->effects & EFFECT_WRITES && op_is(call->op, FAMILIES_OF_BUFFERS | FAMILY_TEXTURE);
    if (is_written && resource_is_bound(resource) && !resource->is_writable)
        return arena_printf(call->module->arena, "'%s' is not writable", resource->name);
    if (op_is(call->op, FAMILY_PATH))
        return check_path(call, resource);
    bool has_shape = is_named(spec, call->op == OP_WRITE_FEEDBACK ? "feedback" : "texture");
    return has_shape ? check_texture(call, resource) : NULL;
}

bool can_take_handle(Module *module, LLVMValueRef value, unsigned slot, const Resource *resource) {
    const Call call = {module, value, op_of(module, value)};
    const char *text = op_info(call.op)->operands;
    Spec spec = read_spec(&text);
    while (slot-- && *text)
        spec = read_spec(&text);
    return !check_handle(&call, &spec, resource);
}

// What ties operands to each other

static bool is_float_matrix(LLVMTypeRef type) {
    return is_matrix(type) && is_float_type(LLVMGetElementType(type));
}

typedef struct Extent {
    LLVMTypeRef component;
    unsigned rows, columns;
} Extent;

// A vector counts as a row, or else as a column.
static Extent extent_of(LLVMTypeRef type, bool is_row) {
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return (Extent){component_type(LLVMGetElementType(type)), LLVMGetArrayLength(type),
                        component_count(LLVMGetElementType(type))};
    return (Extent){component_type(type), is_row ? 1 : component_count(type),
                    is_row ? component_count(type) : 1};
}

static bool is_whole_product(const Call *call) {
    LLVMTypeRef left = type_at(call, MATRIX_MUL_LEFT), right = type_at(call, MATRIX_MUL_RIGHT);
    Extent a = extent_of(left, true), b = extent_of(right, false);
    LLVMTypeRef product = !is_matrix(left)    ? vector_of(a.component, b.columns)
                          : !is_matrix(right) ? vector_of(a.component, a.rows)
                                              : LLVMArrayType2(vector_of(a.component, b.columns), a.rows);
    return (is_float_matrix(left) || is_float_matrix(right)) && a.component == b.component &&
           a.columns == b.rows && LLVMTypeOf(call->value) == product;
}

static LLVMTypeRef type_of_ray_value(Module *module, RayValue which) {
    switch (which) {
    case RAY_LAUNCH_ID:
    case RAY_LAUNCH_SIZE: return vector_of(module->i32, 3);
    case RAY_WORLD_ORIGIN:
    case RAY_WORLD_DIRECTION:
    case RAY_OBJECT_ORIGIN:
    case RAY_OBJECT_DIRECTION: return vector_of(module->f32, 3);
    case RAY_T_MIN:
    case RAY_T_CURRENT: return module->f32;
    case RAY_OBJECT_TO_WORLD:
    case RAY_WORLD_TO_OBJECT: return LLVMArrayType2(vector_of(module->f32, 3), 4);
    case RAY_BARYCENTRICS: return vector_of(module->f32, 2);
    case RAY_FRONT_FACE:
    case RAY_PROCEDURAL_NON_OPAQUE: return module->i1;
    default: return module->i32;
    }
}

static LLVMTypeRef type_of_hit_value(Module *module, HitValue which) {
    return which <= HIT_IS_NOP                            ? module->i1
           : which == HIT_T_MIN || which == HIT_T_CURRENT ? module->f32
           : which >= HIT_WORLD_ORIGIN && which <= HIT_OBJECT_DIRECTION
               ? type_of_ray_value(module, RAY_WORLD_ORIGIN)
           : which == HIT_OBJECT_TO_WORLD || which == HIT_WORLD_TO_OBJECT
               ? type_of_ray_value(module, RAY_OBJECT_TO_WORLD)
               : module->i32;
}

static bool fits_import(const Call *call) {
    const EntryPoint *import =
        &call->module->interface.imports.items[op_constant(call->value, CALL_IMPORT_IMPORT)];
    unsigned count = op_operand_count(call->value) - CALL_IMPORT_VALUES;
    LLVMTypeRef *types = arena_array(call->module->arena, LLVMTypeRef, count);
    for (unsigned i = 0; i < count; i++)
        types[i] = type_at(call, CALL_IMPORT_VALUES + i);
    return fits_linked_function(call->module, import,
                                LLVMFunctionType(LLVMTypeOf(call->value), types, count, false));
}

static bool has_fitting_atomic(const Call *call) {
    Atomic operation = op_constant(call->value, ATOMIC_OPERATION);
    LLVMTypeRef type = LLVMTypeOf(call->value);
    return (operation == ATOMIC_COMPARE_EXCHANGE) == !!op_operand(call->value, ATOMIC_COMPARAND) &&
           component_bits(type) >= 32 && (!is_float_type(type) || is_exchange(operation));
}

static bool do_operands_agree(const Call *call) {
    Module *module = call->module;
    LLVMValueRef value = call->value;
    LLVMTypeRef result = LLVMTypeOf(value);
    switch (call->op) {
    case OP_DOT: return type_at(call, 0) == type_at(call, 1) && component_type(type_at(call, 0)) == result;
    case OP_LENGTH: return component_type(type_at(call, 0)) == result;
    case OP_REFRACT: return LLVMTypeOf(operand_named(call, "eta")) == component_type(result);
    case OP_DOT2_ADD: return type_at(call, BIT_MATH_A) == type_at(call, BIT_MATH_B);
    case OP_MATRIX_MUL: return is_whole_product(call);
    case OP_TRANSPOSE: {
        Extent given = extent_of(type_at(call, 0), true);
        return is_matrix(type_at(call, 0)) &&
               result == LLVMArrayType2(vector_of(given.component, given.rows), given.columns);
    }
    case OP_SPEC_CONSTANT: {
        Scalar scalar =
            module->interface.spec_constants.items[op_constant(value, SPEC_CONSTANT_INDEX)].scalar;
        return result == scalar_llvm_type(module, scalar) || (scalar == SCALAR_BOOL && result == module->i1);
    }
    case OP_CALL_IMPORT: return fits_import(call);
    case OP_SPIRV_RETYPE: {
        LLVMTypeRef given = type_at(call, SPIRV_RETYPE_VALUE);
        return is_integer(given) ? spirv_type_of(module, result) != NULL
                                 : is_integer(result) && spirv_type_of(module, given);
    }
    case OP_SPIRV_REFERENCE: return result == spirv_reference_type(module);
    case OP_PASSED_HANDLE:
        return type_at(call, PASSED_HANDLE_HANDLE) == result &&
               module->interface.resources.items[op_constant(value, HANDLE_RESOURCE)].is_passed;
    case OP_HANDLE: return LLVMIsAConstantInt(op_operand(value, HANDLE_NONUNIFORM));
    case OP_BUFFER_ATOMIC:
    case OP_RAW_ATOMIC:
    case OP_TEXTURE_ATOMIC: return has_fitting_atomic(call);
    case OP_RAW_STORE: return component_count(type_at(call, STORE_VALUE)) <= MOST_CHANNELS;
    case OP_RAW_STORE_PART:
        return module->target->has_byte_stores && (op_constant(value, RAW_STORE_PART_BITS) == 8 ||
                                                   op_constant(value, RAW_STORE_PART_BITS) == 16);
    case OP_WAVE_REDUCE:
    case OP_WAVE_PREFIX:
    case OP_WAVE_MULTI_PREFIX:
        return !is_float_type(result) || op_constant(value, WAVE_REDUCTION) <= REDUCE_MAX;
    case OP_WRITE_FEEDBACK: return !operand_named(call, "ddx") == !operand_named(call, "ddy");
    case OP_MESH_INDICES: return component_count(type_at(call, MESH_INDICES_CORNERS)) - 2 < 2;
    case OP_RAY_VALUE: return result == type_of_ray_value(module, op_constant(value, RAY_VALUE_WHICH));
    case OP_HIT_VALUE: return result == type_of_hit_value(module, op_constant(value, HIT_VALUE_WHICH));
    case OP_RAY_QUERY: return op_operand_count(value) <= 2;
    case OP_QUERY_VALUE: {
        RayValue which = op_constant(value, QUERY_VALUE_WHICH);
        return which != RAY_LAUNCH_ID && which != RAY_LAUNCH_SIZE && which != RAY_HIT_KIND &&
               result == type_of_ray_value(module, which);
    }
    default: return true;
    }
}

static const char *check_element(const Call *call, const EntryPoint *entry) {
    uint32_t index = op_constant(call->value, STAGE_IO_ELEMENT);
    if (index >= entry->elements.count)
        return "the interface has no such record";
    const SignatureElement *element = &entry->elements.items[index];
    bool is_input = element->direction == DIRECTION_INPUT ||
                    (element->direction == DIRECTION_PATCH && entry->stage == STAGE_DOMAIN);
    if (is_input == (call->op == OP_OUTPUT || call->op == OP_OUTPUT_POINT))
        return "the element goes the other way";
    LLVMTypeRef moved = call->op == OP_OUTPUT ? type_at(call, OUTPUT_VALUE) : LLVMTypeOf(call->value);
    if (moved != vector_of(scalar_llvm_type(call->module, element->scalar), element->columns))
        return "the element has another type";
    bool is_own_point = call->op == OP_OUTPUT && entry->stage == STAGE_HULL;
    bool needs_vertex = element->is_per_vertex && entry->stage != STAGE_PIXEL && !is_own_point;
    if (needs_vertex && !operand_named(call, "vertex"))
        return "the vertex is missing";
    return operand_named(call, "vertex") && !element->is_per_vertex ? "the element has no vertices" : NULL;
}

static const char *check_types(const Call *call) {
    Arena *arena = call->module->arena;
    const OpInfo *info = op_info(call->op);
    const char *text = info->result;
    Spec spec = read_spec(&text);
    if (!has_type(call, LLVMTypeOf(call->value), &spec))
        return "the result has the wrong type";
    unsigned count = op_operand_count(call->value);
    text = info->operands;
    for (unsigned slot = 0; slot < count || *text; slot++) {
        if (!*text && spec.presence != '*')
            return "there are too many operands";
        spec = *text ? read_spec(&text) : spec;
        if (slot == count)
            return spec.presence == '*'
                       ? NULL
                       : arena_printf(arena, "operand %.*s is missing", spec.name_length, spec.name);
        LLVMValueRef operand = op_operand(call->value, slot);
        if (!(operand ? has_type(call, LLVMTypeOf(operand), &spec) : spec.presence == '?') ||
            (spec.type_class == 'k' && !LLVMIsAConstantInt(operand)))
            return arena_printf(arena, "operand %.*s has the wrong type", spec.name_length, spec.name);
        if (spec.type_class == 'k' && !is_in_range(call, &spec, op_constant(call->value, slot)))
            return arena_printf(arena, "operand %.*s is out of range", spec.name_length, spec.name);
    }
    return NULL;
}

static const char *check_call(const Call *call, const EntryPoint *entry) {
    const char *problem = check_types(call), *text = op_info(call->op)->operands;
    if (!problem && !do_operands_agree(call))
        problem = "the operands and the result do not fit each other";
    for (unsigned slot = 0; !problem && *text && slot < op_operand_count(call->value); slot++) {
        Spec spec = read_spec(&text);
        LLVMValueRef handle = op_operand(call->value, slot);
        if (handle &&
            (op_of(call->module, handle) == OP_HANDLE || op_of(call->module, handle) == OP_RAY_QUERY))
            problem = check_handle(call, &spec, handle_resource(call->module, handle));
    }
    return !problem && entry && op_is(call->op, FAMILY_STAGE_IO) ? check_element(call, entry) : problem;
}

static const char *check_calls(Module *module, bool handles) {
    each_function(function, module->llvm) {
        const EntryPoint *entry = entry_of(module, function);
        each_instruction_in(value, function) {
            const Call call = {module, value, op_of(module, value)};
            const char *problem =
                call.op != OP_NONE && (call.op == OP_HANDLE) == handles ? check_call(&call, entry) : NULL;
            if (problem)
                return describe_problem(module, value, problem);
        }
    }
    return NULL;
}

const char *verify_operations(Module *module) {
    const char *problem = check_calls(module, true); // first, since the other checks look through them
    return problem ? problem : check_calls(module, false);
}
