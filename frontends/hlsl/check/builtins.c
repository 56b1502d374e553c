// The names that every source knows. Each is declared when it is first looked up.
#include "frontends/hlsl/check/check.h"
#include "frontends/hlsl/intrinsics/intrinsic.h"

#include <string.h>

enum {
    RW = OBJECT_WRITABLE,
    ROV = OBJECT_WRITABLE | OBJECT_ORDERED,
    ARRAY = OBJECT_ARRAYED,
    MS = OBJECT_MULTISAMPLED,
    SAMPLED = OBJECT_HOLDS_SAMPLER
};
enum { MAX_PATCH_POINTS = 32 };

static const ObjectInfo objects[] = {
    {"Texture1D", OBJECT_TEXTURE, SHAPE_1D},
    {"Texture1DArray", OBJECT_TEXTURE, SHAPE_1D, ARRAY},
    {"Texture2D", OBJECT_TEXTURE, SHAPE_2D},
    {"Texture2DArray", OBJECT_TEXTURE, SHAPE_2D, ARRAY},
    {"Texture2DMS", OBJECT_TEXTURE, SHAPE_2D, MS},
    {"Texture2DMSArray", OBJECT_TEXTURE, SHAPE_2D, MS | ARRAY},
    {"Texture3D", OBJECT_TEXTURE, SHAPE_3D},
    {"TextureCube", OBJECT_TEXTURE, SHAPE_CUBE},
    {"TextureCubeArray", OBJECT_TEXTURE, SHAPE_CUBE, ARRAY},
    {"RWTexture1D", OBJECT_TEXTURE, SHAPE_1D, RW},
    {"RWTexture1DArray", OBJECT_TEXTURE, SHAPE_1D, RW | ARRAY},
    {"RWTexture2D", OBJECT_TEXTURE, SHAPE_2D, RW},
    {"RWTexture2DArray", OBJECT_TEXTURE, SHAPE_2D, RW | ARRAY},
    {"RWTexture2DMS", OBJECT_TEXTURE, SHAPE_2D, RW | MS},
    {"RWTexture2DMSArray", OBJECT_TEXTURE, SHAPE_2D, RW | MS | ARRAY},
    {"RWTexture3D", OBJECT_TEXTURE, SHAPE_3D, RW},
    {"RasterizerOrderedTexture1D", OBJECT_TEXTURE, SHAPE_1D, ROV},
    {"RasterizerOrderedTexture1DArray", OBJECT_TEXTURE, SHAPE_1D, ROV | ARRAY},
    {"RasterizerOrderedTexture2D", OBJECT_TEXTURE, SHAPE_2D, ROV},
    {"RasterizerOrderedTexture2DArray", OBJECT_TEXTURE, SHAPE_2D, ROV | ARRAY},
    {"RasterizerOrderedTexture3D", OBJECT_TEXTURE, SHAPE_3D, ROV},
    {"FeedbackTexture2D", OBJECT_FEEDBACK_TEXTURE, SHAPE_2D, RW},
    {"FeedbackTexture2DArray", OBJECT_FEEDBACK_TEXTURE, SHAPE_2D, RW | ARRAY},
    {"Buffer", OBJECT_TYPED_BUFFER},
    {"RWBuffer", OBJECT_TYPED_BUFFER, .flags = RW},
    {"RasterizerOrderedBuffer", OBJECT_TYPED_BUFFER, .flags = ROV},
    {"ByteAddressBuffer", OBJECT_RAW_BUFFER},
    {"RWByteAddressBuffer", OBJECT_RAW_BUFFER, .flags = RW},
    {"RasterizerOrderedByteAddressBuffer", OBJECT_RAW_BUFFER, .flags = ROV},
    {"StructuredBuffer", OBJECT_STRUCTURED_BUFFER},
    {"RWStructuredBuffer", OBJECT_STRUCTURED_BUFFER, .flags = RW},
    {"RasterizerOrderedStructuredBuffer", OBJECT_STRUCTURED_BUFFER, .flags = ROV},
    {"AppendStructuredBuffer", OBJECT_APPEND_BUFFER, .flags = RW},
    {"ConsumeStructuredBuffer", OBJECT_CONSUME_BUFFER, .flags = RW},
    {"ConstantBuffer", OBJECT_CONSTANT_BUFFER},
    {"TextureBuffer", OBJECT_TEXTURE_BUFFER},
    {"SamplerState", OBJECT_SAMPLER},
    {"SamplerComparisonState", OBJECT_SAMPLER, .flags = OBJECT_COMPARES},
    {"RaytracingAccelerationStructure", OBJECT_ACCELERATION_STRUCTURE},
    {"RayQuery", OBJECT_RAY_QUERY},
    {"InputPatch", OBJECT_INPUT_PATCH},
    {"OutputPatch", OBJECT_OUTPUT_PATCH},
    {"PointStream", OBJECT_STREAM, .primitive = PRIMITIVE_POINT},
    {"LineStream", OBJECT_STREAM, .primitive = PRIMITIVE_LINE},
    {"TriangleStream", OBJECT_STREAM, .primitive = PRIMITIVE_TRIANGLE},
    {"SubpassInput", OBJECT_SUBPASS_INPUT, SHAPE_SUBPASS},
    {"SubpassInputMS", OBJECT_SUBPASS_INPUT, SHAPE_SUBPASS, MS},
    {"SampledTexture1D", OBJECT_TEXTURE, SHAPE_1D, SAMPLED},
    {"SampledTexture1DArray", OBJECT_TEXTURE, SHAPE_1D, SAMPLED | ARRAY},
    {"SampledTexture2D", OBJECT_TEXTURE, SHAPE_2D, SAMPLED},
    {"SampledTexture2DArray", OBJECT_TEXTURE, SHAPE_2D, SAMPLED | ARRAY},
    {"SampledTexture2DMS", OBJECT_TEXTURE, SHAPE_2D, SAMPLED | MS},
    {"SampledTexture2DMSArray", OBJECT_TEXTURE, SHAPE_2D, SAMPLED | MS | ARRAY},
    {"SampledTexture3D", OBJECT_TEXTURE, SHAPE_3D, SAMPLED},
    {"SampledTextureCUBE", OBJECT_TEXTURE, SHAPE_CUBE, SAMPLED},
    {"SampledTextureCUBEArray", OBJECT_TEXTURE, SHAPE_CUBE, SAMPLED | ARRAY},
};

static const ObjectInfo heap_object = {"descriptor heap", OBJECT_HEAP},
                        effect_object = {"effect object", OBJECT_EFFECT};
const ObjectInfo heap_element_object = {"descriptor", OBJECT_HEAP_ELEMENT},
                 texture_slices_object = {"slices of a texture", OBJECT_TEXTURE_SLICES};

static const char *const effect_types[] = {
    "texture",        "Texture",         "sampler1D",        "sampler2D",         "sampler3D",
    "samplerCUBE",    "BlendState",      "ComputeShader",    "DepthStencilState", "DepthStencilView",
    "DomainShader",   "GeometryShader",  "HullShader",       "PixelShader",       "pixelshader",
    "pixelfragment",  "RasterizerState", "RenderTargetView", "VertexShader",      "vertexshader",
    "vertexfragment", "StateBlock",      "stateblock",       "stateblock_state",
};

enum { MAX_BUILTIN_FIELDS = 4 };

static const struct {
    const char *name;
    bool is_subobject;
    struct {
        const char *type, *name;
    } fields[MAX_BUILTIN_FIELDS];
} builtin_structs[] = {
    {"RayDesc", false, {{"float3", "Origin"}, {"float", "TMin"}, {"float3", "Direction"}, {"float", "TMax"}}},
    {"BuiltInTriangleIntersectionAttributes", false, {{"float2", "barycentrics"}}},
    {"StateObjectConfig", true, {{"uint", "Flags"}}},
    {"GlobalRootSignature", true, {{"string", "Signature"}}},
    {"LocalRootSignature", true, {{"string", "Signature"}}},
    {"SubobjectToExportsAssociation", true, {{"string", "Subobject"}, {"string", "Exports"}}},
    {"RaytracingShaderConfig",
     true,
     {{"uint", "MaxPayloadSizeInBytes"}, {"uint", "MaxAttributeSizeInBytes"}}},
    {"RaytracingPipelineConfig", true, {{"uint", "MaxTraceRecursionDepth"}}},
    {"RaytracingPipelineConfig1", true, {{"uint", "MaxTraceRecursionDepth"}, {"uint", "Flags"}}},
    {"TriangleHitGroup", true, {{"string", "AnyHit"}, {"string", "ClosestHit"}}},
    {"ProceduralPrimitiveHitGroup",
     true,
     {{"string", "AnyHit"}, {"string", "ClosestHit"}, {"string", "Intersection"}}},
};

typedef struct NamedNumber {
    const char *name;
    uint32_t value;
} NamedNumber;

static const NamedNumber constants[] = {
    {"RAY_FLAG_NONE", 0},
    {"RAY_FLAG_FORCE_OPAQUE", 0x1},
    {"RAY_FLAG_FORCE_NON_OPAQUE", 0x2},
    {"RAY_FLAG_ACCEPT_FIRST_HIT_AND_END_SEARCH", 0x4},
    {"RAY_FLAG_SKIP_CLOSEST_HIT_SHADER", 0x8},
    {"RAY_FLAG_CULL_BACK_FACING_TRIANGLES", 0x10},
    {"RAY_FLAG_CULL_FRONT_FACING_TRIANGLES", 0x20},
    {"RAY_FLAG_CULL_OPAQUE", 0x40},
    {"RAY_FLAG_CULL_NON_OPAQUE", 0x80},
    {"RAY_FLAG_SKIP_TRIANGLES", 0x100},
    {"RAY_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
    {"RAY_FLAG_FORCE_OMM_2_STATE", RAY_FLAG_FORCE_TWO_STATES},
    {"RAYQUERY_FLAG_NONE", 0},
    {"RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS", 0x1},
    {"COMMITTED_NOTHING", 0},
    {"COMMITTED_TRIANGLE_HIT", 1},
    {"COMMITTED_PROCEDURAL_PRIMITIVE_HIT", 2},
    {"CANDIDATE_NON_OPAQUE_TRIANGLE", 0},
    {"CANDIDATE_PROCEDURAL_PRIMITIVE", 1},
    {"HIT_KIND_NONE", 0},
    {"HIT_KIND_TRIANGLE_FRONT_FACE", 0xfe},
    {"HIT_KIND_TRIANGLE_BACK_FACE", 0xff},
    {"STATE_OBJECT_FLAGS_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 0x1},
    {"STATE_OBJECT_FLAGS_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 0x2},
    {"STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS", 0x1},
    {"STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS", 0x2},
    {"STATE_OBJECT_FLAG_ALLOW_STATE_OBJECT_ADDITIONS", 0x4},
    {"RAYTRACING_PIPELINE_FLAG_NONE", 0},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_TRIANGLES", 0x100},
    {"RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES", 0x200},
    {"RAYTRACING_PIPELINE_FLAG_ALLOW_OPACITY_MICROMAPS", 0x400},
    {"SAMPLER_FEEDBACK_MIN_MIP", 0},
    {"SAMPLER_FEEDBACK_MIP_REGION_USED", 1},
    {"UAV_MEMORY", MEMORY_UAV},
    {"GROUP_SHARED_MEMORY", MEMORY_GROUP_SHARED},
    {"NODE_INPUT_MEMORY", MEMORY_NODE_INPUT},
    {"NODE_OUTPUT_MEMORY", MEMORY_NODE_OUTPUT},
    {"ALL_MEMORY", MEMORY_ALL},
    {"GROUP_SYNC", SEMANTIC_GROUP_SYNC},
    {"GROUP_SCOPE", SEMANTIC_GROUP_SCOPE},
    {"DEVICE_SCOPE", SEMANTIC_DEVICE_SCOPE},
    {"REORDER_SCOPE", SEMANTIC_REORDER_SCOPE},
    {0},
};

static const NamedNumber vulkan_constants[] = {
    {"CrossDeviceScope", 0},
    {"DeviceScope", 1},
    {"WorkgroupScope", 2},
    {"SubgroupScope", 3},
    {"InvocationScope", 4},
    {"QueueFamilyScope", 5},
    {0},
};

static const char *const unsigned_aliases[] = {"RAY_FLAG",       "RAYQUERY_FLAG",    "COMMITTED_STATUS",
                                               "CANDIDATE_TYPE", "MEMORY_TYPE_FLAG", "BARRIER_SEMANTIC_FLAG"};

static const NamedNumber scalar_names[] = {
    {"float", BASE_FLOAT},
    {"uint", BASE_UINT},
    {"int", BASE_INT},
    {"bool", BASE_BOOL},
    {"half", BASE_WIDE_HALF},
    {"double", BASE_DOUBLE},
    {"dword", BASE_UINT},
    {"min16float", BASE_MIN16_FLOAT},
    {"min10float", BASE_MIN16_FLOAT},
    {"min16int", BASE_MIN16_INT},
    {"min12int", BASE_MIN16_INT},
    {"min16uint", BASE_MIN16_UINT},
    {"float16_t", BASE_FLOAT16},
    {"float32_t", BASE_FLOAT},
    {"float64_t", BASE_DOUBLE},
    {"int16_t", BASE_INT16},
    {"int32_t", BASE_INT},
    {"int64_t", BASE_INT64},
    {"uint16_t", BASE_UINT16},
    {"uint32_t", BASE_UINT},
    {"uint64_t", BASE_UINT64},
    {"int8_t4_packed", BASE_PACKED_INT8},
    {"uint8_t4_packed", BASE_PACKED_UINT8},
};

// With -enable-16bit-types, half and the minimum-precision types have 16 bits. Without, none has.
static Base base_in_language(const Language *language, Base base) {
    if (!language->has_16bit_types)
        return base_bits(base) == 16 ? BASE_COUNT : base;
    switch (base) {
    case BASE_WIDE_HALF:
    case BASE_MIN16_FLOAT: return BASE_FLOAT16;
    case BASE_MIN16_INT: return BASE_INT16;
    case BASE_MIN16_UINT: return BASE_UINT16;
    default: return base;
    }
}

static bool is_dimension(char digit) {
    return digit >= '1' && digit <= '4';
}

static Qualifiers spelling_modifier(const Language *language, const char *name) {
    if (strncmp(name, "min16", strlen("min16")) == 0)
        return language->has_16bit_types ? QUALIFIER_SPELLED_MIN16 : 0;
    return strncmp(name, "min", strlen("min")) == 0 ? QUALIFIER_SPELLED_BELOW_MIN16 : 0;
}

// float3x4, or NULL
static const Type *numeric_type_named(Parser *p, const char *text) {
    for (size_t i = 0; i < COUNT_OF(scalar_names); i++) {
        const char *name = scalar_names[i].name;
        size_t length = name[0] == text[0] ? strlen(name) : 0;
        Base base = length && strncmp(name, text, length) == 0
                        ? base_in_language(p->language, scalar_names[i].value)
                        : BASE_COUNT;
        if (base == BASE_COUNT)
            continue;
        const char *shape = text + length;
        const Type *type = NULL;
        if (!shape[0])
            type = hlsl_scalar(p->types, base);
        if (is_dimension(shape[0]) && !shape[1])
            type = hlsl_vector(p->types, base, (uint32_t)(shape[0] - '0'));
        if (is_dimension(shape[0]) && shape[1] == 'x' && is_dimension(shape[2]) && !shape[3])
            type = hlsl_matrix(p->types, base, (uint32_t)(shape[0] - '0'), (uint32_t)(shape[2] - '0'));
        if (type)
            return with_modifiers(p->types, type, spelling_modifier(p->language, name));
    }
    return NULL;
}

const Type *builtin_type(Parser *p, const char *name) {
    const Symbol *symbol = find_member(p, p->builtin_scope, intern_name(p->unit->lexer, name));
    return symbol ? symbol->type : NULL;
}

static bool is_named(const char *candidate, const char *text) {
    return candidate[0] == text[0] && strcmp(candidate, text) == 0;
}

static bool is_listed(const char *const *names, size_t count, const char *text) {
    while (count && !is_named(names[count - 1], text))
        count--;
    return count;
}

static const Type *find_struct(Parser *p, const Name *name) {
    size_t index = 0;
    while (index < COUNT_OF(builtin_structs) && !is_named(builtin_structs[index].name, name->text))
        index++;
    if (index == COUNT_OF(builtin_structs))
        return NULL;
    Record *record = new_record(p, name, p->at.token, p->builtin_scope);
    record->is_subobject = builtin_structs[index].is_subobject;
    for (size_t i = 0; i < MAX_BUILTIN_FIELDS && builtin_structs[index].fields[i].name; i++) {
        Specifiers specifiers = {.at = record->at,
                                 .type = builtin_type(p, builtin_structs[index].fields[i].type)};
        Variable *field = new_variable(p, &specifiers, NULL, STORAGE_FIELD);
        field->name = intern_name(p->unit->lexer, builtin_structs[index].fields[i].name);
        field->scope = record->scope;
        declare(p, record->scope, (Symbol){SYMBOL_VARIABLE, .name = field->name, .variable = field});
        add_field(p, record, field);
    }
    finish_record(record);
    return record->type;
}

static const Type *find_type(Parser *p, const Name *name) {
    const Type *type = numeric_type_named(p, name->text);
    if (type)
        return type;
    if (is_named("string", name->text))
        return &string_type;
    if (is_named("sampler", name->text))
        return builtin_type(p, "SamplerState");
    if (is_listed(unsigned_aliases, COUNT_OF(unsigned_aliases), name->text))
        return hlsl_scalar(p->types, BASE_UINT);
    if (is_listed(effect_types, COUNT_OF(effect_types), name->text))
        return object_type(p->types, &effect_object, NULL, 0);
    return find_struct(p, name);
}

static Symbol template_symbol(Parser *p, const Name *name, TemplateKind kind, const ObjectInfo *object) {
    Template *template = arena_new(p->arena, Template);
    *template = (Template){.kind = kind, .name = name, .object = object};
    return (Symbol){SYMBOL_TEMPLATE, .template = template};
}

static Symbol find_object(Parser *p, const Name *name, bool is_vulkan) {
    for (const ObjectInfo *object = objects; object < objects + COUNT_OF(objects); object++) {
        bool is_in_vulkan = object->kind == OBJECT_SUBPASS_INPUT || object->flags & OBJECT_HOLDS_SAMPLER;
        if (!is_named(object->name, name->text) || (is_in_vulkan ? !p->language->is_vulkan : is_vulkan))
            continue;
        if (object->kind == OBJECT_SAMPLER || object->kind == OBJECT_RAW_BUFFER ||
            object->kind == OBJECT_ACCELERATION_STRUCTURE)
            return (Symbol){SYMBOL_TYPE, .type = object_type(p->types, object, NULL, 0)};
        return template_symbol(p, name, TEMPLATE_OBJECT, object);
    }
    return is_vulkan ? unknown_symbol : find_node_object(p, name);
}

static Symbol find_value(Parser *p, const Name *name, const Intrinsic *const *tables,
                         const NamedNumber *numbers) {
    for (; *tables; tables++)
        for (const Intrinsic *row = *tables; row->name; row++)
            if (is_named(row->name, name->text))
                return (Symbol){SYMBOL_INTRINSIC, .intrinsic = row};
    for (; numbers->name; numbers++)
        if (is_named(numbers->name, name->text))
            return (Symbol){SYMBOL_CONSTANT,
                            .constant = integer_expr(p, p->at.token, BASE_UINT, numbers->value)};
    return unknown_symbol;
}

static Symbol find_global(Parser *p, const Name *name) {
    const Type *type = find_type(p, name);
    if (type)
        return (Symbol){SYMBOL_TYPE, .type = type};
    if (is_named("vector", name->text) || is_named("matrix", name->text))
        return template_symbol(p, name, name->text[0] == 'v' ? TEMPLATE_VECTOR : TEMPLATE_MATRIX, NULL);
    if (is_named("ResourceDescriptorHeap", name->text) || is_named("SamplerDescriptorHeap", name->text)) {
        const Type *heap = object_type(p->types, &heap_object, NULL, name->text[0] == 'S');
        return (Symbol){SYMBOL_CONSTANT, .constant = new_expr(p, EXPR_SLICES, p->at.token, heap, NULL, NULL)};
    }
    if (is_named("dx", name->text))
        return open_dx_namespace(p, name);
    if (is_named("vk", name->text) && p->language->is_vulkan) {
        p->vulkan_scope = new_scope(p, SCOPE_NAMESPACE, p->global_scope);
        p->vulkan_scope->name = name;
        return (Symbol){SYMBOL_NAMESPACE, .scope = p->vulkan_scope};
    }
    return find_value(p, name, global_intrinsics, constants);
}

// Four of the types are keywords. The others are declared at global scope, and may be hidden inside it.
bool takes_builtin_name(Parser *p, const Scope *scope, const Symbol *symbol) {
    static const char *const keywords[] = {"bool", "int", "float", "double"}, *const others[] = {
                                                                                  "vector", "matrix",
                                                                                  "string", "sampler"};
    const char *text = symbol->name->text;
    if (is_listed(keywords, COUNT_OF(keywords), text))
        return true;
    if (scope != p->global_scope || (p->language->version < HLSL_2018 && strstr(text, "_t")))
        return false;
    const Type *number = numeric_type_named(p, text);
    if (number)
        return symbol->kind != SYMBOL_TYPE || symbol->type->plain != number->plain;
    for (const ObjectInfo *object = objects; object < objects + COUNT_OF(objects); object++)
        if (is_named(object->name, text))
            return object->kind != OBJECT_SUBPASS_INPUT && !(object->flags & OBJECT_HOLDS_SAMPLER);
    return is_listed(others, COUNT_OF(others), text);
}

const Symbol *find_builtin_name(Parser *p, Scope *scope, const Name *name) {
    static const Intrinsic *const vulkan_tables[] = {vulkan_intrinsics, NULL};
    bool is_vulkan = scope == p->vulkan_scope;
    if (!is_vulkan && map_get(&p->not_built_in, name))
        return NULL;
    Symbol symbol = is_vulkan ? find_value(p, name, vulkan_tables, vulkan_constants) : find_global(p, name);
    if (symbol.kind == SYMBOL_UNKNOWN)
        symbol = find_object(p, name, is_vulkan);
    if (symbol.kind == SYMBOL_UNKNOWN && is_vulkan)
        symbol = find_vulkan_template(p, name);
    if (symbol.kind == SYMBOL_UNKNOWN && !is_vulkan)
        map_put(p->arena, &p->not_built_in, name, name);
    symbol.name = name;
    return symbol.kind == SYMBOL_UNKNOWN ? NULL : declare(p, scope, symbol);
}

// Instances of the built-in templates

static const Type *instantiate_numeric(Parser *p, const Token *at, bool is_matrix,
                                       TemplateArguments arguments) {
    const Type *element = arguments.count ? arguments.items[0].type : hlsl_scalar(p->types, BASE_FLOAT);
    int64_t sizes[2] = {MAX_COMPONENTS, MAX_COMPONENTS};
    if (!element || (element->kind != TYPE_SCALAR && element->kind != TYPE_ENUM) ||
        arguments.count > 2u + is_matrix) {
        error_at(p, at, "'%s' takes a scalar type and its size", at->name->text);
        return &error_type;
    }
    for (uint32_t i = 1; i < arguments.count; i++) {
        sizes[i - 1] = arguments.items[i].value;
        int most = !is_matrix && p->language->shader_model >= 69 ? MAX_LONG_COMPONENTS : MAX_COMPONENTS;
        if (sizes[i - 1] < 1 || sizes[i - 1] > most) {
            bool may_be_long = !is_matrix && sizes[i - 1] > most && sizes[i - 1] <= MAX_LONG_COMPONENTS;
            error_at(p, at, "the size of a %s must be between 1 and %d%s", at->name->text, most,
                     may_be_long ? " before shader model 6.9" : "");
            return &error_type;
        }
    }
    const Type *type = is_matrix
                           ? hlsl_matrix(p->types, element->base, (uint32_t)sizes[0], (uint32_t)sizes[1])
                           : hlsl_vector(p->types, element->base, (uint32_t)sizes[0]);
    return with_modifiers(p->types, type, element->modifiers);
}

static bool is_texel(const Type *type) {
    return is_numeric(type) && type->kind != TYPE_MATRIX && !is_long_vector(type) &&
           packed_size(type) <= MAX_COMPONENTS * sizeof(uint32_t);
}

// NULL if the arguments fit.
static const char *check_object_arguments(const ObjectInfo *object, const Type *element, int64_t number) {
    bool is_structured = object->kind == OBJECT_STRUCTURED_BUFFER || object->kind == OBJECT_APPEND_BUFFER ||
                         object->kind == OBJECT_CONSUME_BUFFER;
    if (element && contains_long_vectors(element) && !is_structured)
        return "free of vectors of over 4 components";
    switch (object->kind) {
    case OBJECT_TEXTURE:
    case OBJECT_TYPED_BUFFER:
    case OBJECT_SUBPASS_INPUT:
        return element && is_texel(element) ? NULL : "a scalar or a vector of at most 16 bytes";
    case OBJECT_CONSTANT_BUFFER:
    case OBJECT_TEXTURE_BUFFER: return element && element->kind == TYPE_STRUCT ? NULL : "a struct";
    case OBJECT_FEEDBACK_TEXTURE: return element ? "a constant" : NULL;
    case OBJECT_INPUT_PATCH:
    case OBJECT_OUTPUT_PATCH:
        return element && number >= 1 && number <= MAX_PATCH_POINTS ? NULL
                                                                    : "a type, and 1 to 32 control points";
    default:
        return element && element->kind != TYPE_VOID && !contains_objects(element)
                   ? NULL
                   : "a type that holds no objects";
    }
}

const Type *instantiate_builtin(Parser *p, const Token *at, const Template *template,
                                TemplateArguments arguments) {
    const ObjectInfo *object = template->object;
    if (!object)
        return instantiate_numeric(p, at, template->kind == TEMPLATE_MATRIX, arguments);
    if (object->kind == OBJECT_RAY_QUERY)
        return instantiate_ray_query(p, at, object, arguments);
    if (object->kind >= OBJECT_NODE_INPUT && object->kind <= OBJECT_OUTPUT_RECORDS)
        return instantiate_node_object(p, at, object, arguments);
    bool has_texels = object->kind == OBJECT_TEXTURE || object->kind == OBJECT_TYPED_BUFFER ||
                      object->kind == OBJECT_SUBPASS_INPUT;
    has_texels &= !(object->flags & OBJECT_WRITABLE); // those have no default
    const Type *element = arguments.count ? arguments.items[0].type
                          : has_texels    ? hlsl_vector(p->types, BASE_FLOAT, MAX_COMPONENTS)
                                          : &hlsl_void;
    int64_t number = !arguments.count ? 0 : arguments.items[element && arguments.count > 1].value;
    if (element && element != &hlsl_void && !require_complete(p, at, element))
        return &error_type;
    const char *expected = check_object_arguments(object, element, number);
    if (!expected)
        return object_type(p->types, object, element, (uint32_t)number);
    error_at(p, at, "the template argument of '%s' must be %s", object->name, expected);
    return &error_type;
}
