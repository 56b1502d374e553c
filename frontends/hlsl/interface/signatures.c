#include "frontends/hlsl/interface/signatures.h"

#include "frontends/hlsl/emit/inline_spirv.h"
#include "frontends/hlsl/interface/resources.h"

#include <ctype.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_ELEMENTS = 1024 };

// A semantic on a struct or an array covers all its parts, which count on from its index.
typedef struct Semantic {
    const char *name;
    uint32_t next_index;
    bool spells_index;
} Semantic;

// What a part takes from the declarations around it.
typedef struct Context {
    Passage passage;
    const Variable *variable;
    Semantic *semantic;
    Qualifiers qualifiers;
    uint32_t *next_location;
    SpirvDecorations decorations;
    // In a later struct of an array: the same part of the first, whose element it adds rows to.
    const StageNode *first;
    const Semantic *array_semantic; // the one that covers that whole array, or NULL
} Context;

static Semantic *read_semantic(Emitter *e, const Token *token) {
    const char *text = token->name->text;
    size_t length = strlen(text);
    while (length && isdigit(text[length - 1]))
        length--;
    Semantic semantic = {arena_strndup(e->arena, text, length), strtoul(text + length, NULL, 10),
                         text[length] != 0};
    return arena_copy(e->arena, &semantic, sizeof semantic);
}

static Context enter_declaration(Emitter *e, Context context, const Variable *variable) {
    context.variable = variable;
    note_vulkan_requirements(e, variable->attributes);
    if (!context.semantic && variable->semantic)
        context.semantic = read_semantic(e, variable->semantic);
    if (variable->qualifiers & QUALIFIERS_OF_INTERPOLATION)
        context.qualifiers &= ~QUALIFIERS_OF_INTERPOLATION;
    context.qualifiers |= variable->qualifiers;
    vec_each(semantic, &e->module->options->precise_outputs)
        if (variable->semantic && strcasecmp(*semantic, variable->semantic->name->text) == 0)
            context.qualifiers |= QUALIFIER_PRECISE;
    uint32_t location = attribute_number(variable->attributes, ATTRIBUTE_VK_LOCATION, 0, UNSET);
    SpirvDecorations outer = context.decorations;
    context.decorations = spirv_decorations(e, variable->attributes);
    location = take_decoration(&context.decorations, SpvDecorationLocation, location);
    vec_each(decoration, &outer)
        vec_push(e->arena, &context.decorations, *decoration);
    if (location != UNSET)
        context.next_location = arena_copy(e->arena, &location, sizeof location);
    return context;
}

static Op thread_id_op(SystemValue value) {
    switch (value) {
    case SV_DISPATCH_THREAD_ID: return OP_GLOBAL_ID;
    case SV_GROUP_ID: return OP_GROUP_ID;
    case SV_GROUP_THREAD_ID: return OP_LOCAL_ID;
    case SV_GROUP_INDEX: return OP_LOCAL_INDEX;
    default: return OP_NONE;
    }
}

// A domain shader's single inputs are the patch's constants, but for those that the system gives.
static Direction direction_of(const EntryPoint *entry, const Passage *passage, SystemValue value) {
    bool is_given = value == SV_DOMAIN_LOCATION || value == SV_PRIMITIVE_ID || value == SV_VIEW_ID;
    bool is_constant =
        entry->stage == STAGE_DOMAIN && passage->is_read && !passage->is_per_vertex && !is_given;
    return is_constant ? DIRECTION_PATCH : passage->direction;
}

static uint32_t find_element(const EntryPoint *entry, const SignatureElement *wanted) {
    vec_each(element, &entry->elements)
        if (element->direction == wanted->direction && element->is_per_vertex == wanted->is_per_vertex &&
            element->stream == wanted->stream && element->semantic && wanted->semantic &&
            strcasecmp(element->semantic, wanted->semantic) == 0 &&
            element->semantic_index == wanted->semantic_index)
            return element - entry->elements.items;
    return UNSET;
}

static uint32_t rows_of(const Type *type, bool is_transposed) {
    const Type *leaf = innermost_element(type);
    return total_elements(type) * (is_transposed ? leaf->columns : leaf->rows);
}

static const char *modern_semantic(Stage stage, const Passage *passage, const char *name) {
    static const struct {
        Stage stage;
        Direction direction;
        const char *old, *modern;
    } RENAMED[] = {
        {STAGE_VERTEX, DIRECTION_OUTPUT, "POSITION", "SV_Position"},
        {STAGE_PIXEL, DIRECTION_INPUT, "VPOS", "SV_Position"},
        {STAGE_PIXEL, DIRECTION_OUTPUT, "COLOR", "SV_Target"},
        {STAGE_PIXEL, DIRECTION_OUTPUT, "DEPTH", "SV_Depth"},
    };
    for (size_t i = 0; i < COUNT_OF(RENAMED); i++)
        if (RENAMED[i].stage == stage && RENAMED[i].direction == passage->direction &&
            strcasecmp(RENAMED[i].old, name) == 0)
            return RENAMED[i].modern;
    return name;
}

static SignatureElement describe_element(Emitter *e, const Context *context, const Type *type,
                                         bool is_transposed) {
    const Variable *variable = context->variable;
    const Type *leaf = innermost_element(type);
    SignatureElement element = DEFAULT_ELEMENT;
    element.name = variable->name ? variable->name->text : "result";
    element.location = locate_token(e, variable->at);
    element.type = host_data_type(e, type);
    element.scalar = base_info[leaf->base].scalar;
    element.rows = rows_of(type, is_transposed);
    element.columns = is_transposed ? leaf->rows : leaf->columns;
    element.is_per_vertex = context->passage.is_per_vertex;
    element.stream = context->passage.stream;
    element.is_flat = context->qualifiers & QUALIFIER_NOINTERPOLATION;
    element.is_noperspective = context->qualifiers & QUALIFIER_NOPERSPECTIVE;
    element.is_centroid = context->qualifiers & QUALIFIER_CENTROID;
    element.is_sample = context->qualifiers & QUALIFIER_SAMPLE;
    element.is_precise = context->qualifiers & QUALIFIER_PRECISE;
    element.vulkan_index = attribute_number(variable->attributes, ATTRIBUTE_VK_INDEX, 0, UNSET);
    element.vulkan_builtin = attribute_string(variable->attributes, ATTRIBUTE_VK_BUILTIN);
    if (context->next_location) {
        element.vulkan_location = *context->next_location;
        *context->next_location += total_elements(type) * leaf->rows;
    }
    Semantic *semantic = context->semantic;
    if (semantic) {
        element.semantic = e->module->options->follows_direct3d_9
                               ? modern_semantic(current_entry(e)->stage, &context->passage, semantic->name)
                               : semantic->name;
        element.semantic_index = semantic->next_index;
        element.spells_index = semantic->spells_index;
        element.system_value = system_value_named(element.semantic);
        semantic->next_index += element.rows;
    }
    element.direction = direction_of(current_entry(e), &context->passage, element.system_value);
    return element;
}

static const char *problem_with(Emitter *e, const SignatureElement *element) {
    const EntryPoint *entry = current_entry(e);
    bool has_groups = stage_has(entry->stage, THREAD_GROUPS);
    Op op = thread_id_op(element->system_value);
    if (element->vulkan_builtin || element->vulkan_builtin_id != UNSET)
        return NULL;
    if (!element->semantic)
        return "needs a semantic";
    if (!element->system_value && strncasecmp(element->semantic, "SV_", strlen("SV_")) == 0)
        return "has a semantic that names no system value";
    if (op ? !has_groups || element->direction != DIRECTION_INPUT
           : has_groups && element->direction == DIRECTION_INPUT && element->system_value != SV_VIEW_ID)
        return "has a semantic that this stage does not have";
    NodeLaunch launch = entry->node.launch;
    if (launch && (!op || launch == NODE_LAUNCH_THREAD ||
                   (launch == NODE_LAUNCH_COALESCING && op != OP_LOCAL_ID && op != OP_LOCAL_INDEX)))
        return "has a semantic that a node with this launch does not have";
    if (element->system_value == SV_TARGET && element->type->kind == DATA_MATRIX && element->rows > 1 &&
        !e->module->target->is_vulkan)
        return "is a matrix, which would spread over several render targets";
    if (element->is_flat && (element->is_noperspective || element->is_centroid || element->is_sample))
        return "cannot be both nointerpolation and interpolated";
    return entry->elements.count > MAX_ELEMENTS ? "does not fit in the signature"
                                                : check_system_value(e->arena, entry->stage, element);
}

static StageNode add_element_node(Emitter *e, const Context *context, const Type *type) {
    const Type *leaf = innermost_element(type);
    EntryPoint *entry = current_entry(e);
    StageNode node = {.is_transposed = leaf->kind == TYPE_MATRIX && !is_row_major(e, leaf)};
    SignatureElement element = describe_element(e, context, type, node.is_transposed);
    element.vulkan_builtin_id = attribute_number(context->variable->attributes,
                                                 context->passage.is_read ? ATTRIBUTE_VK_EXT_BUILTIN_INPUT
                                                                          : ATTRIBUTE_VK_EXT_BUILTIN_OUTPUT,
                                                 0, UNSET);
    vec_each(decoration, &context->decorations)
        vec_push(e->arena, &element.decorations, *decoration);
    element.vulkan_builtin_id =
        take_decoration(&element.decorations, SpvDecorationBuiltIn, element.vulkan_builtin_id);
    element.vulkan_component = take_decoration(&element.decorations, SpvDecorationComponent, UNSET);
    element.vulkan_index = take_decoration(&element.decorations, SpvDecorationIndex, element.vulkan_index);
    const char *problem = element.rows ? problem_with(e, &element) : "needs a length";
    node.op = thread_id_op(element.system_value);
    node.element = problem || node.op ? UNSET : find_element(entry, &element);
    if (node.element != UNSET) {
        const SignatureElement *earlier = &entry->elements.items[node.element];
        bool is_same = earlier->rows == element.rows && earlier->columns == element.columns &&
                       earlier->scalar == element.scalar;
        if (earlier->vulkan_index != element.vulkan_index ||
            earlier->vulkan_builtin != element.vulkan_builtin ||
            (context->passage.is_read && !context->passage.is_shared && e->module->target->is_vulkan &&
             !element.system_value))
            node.element = UNSET;
        else if (!is_same ||
                 !(context->passage.is_shared || (context->passage.is_read && e->module->target->is_vulkan)))
            problem = "has a semantic that is already in use";
    }
    if (problem)
        emit_error(e, context->variable->at, "'%s' %s", element.name, problem);
    if (!problem && !node.op && node.element == UNSET) {
        node.element = entry->elements.count;
        vec_push(e->arena, &entry->elements, element);
    }
    return node;
}

static StageNode extend_element(Emitter *e, const Context *context, const Type *type) {
    StageNode node = *context->first;
    if (node.element == UNSET || node.op || !context->semantic)
        return node;
    SignatureElement *element = &current_entry(e)->elements.items[node.element];
    const Type *leaf = innermost_element(type);
    uint32_t rows = rows_of(type, node.is_transposed), next = element->semantic_index;
    node.first_row = element->rows;
    element->rows += rows;
    element->type =
        data_array(e->arena, host_data_type(e, leaf), element->rows / rows_of(leaf, node.is_transposed));
    if (!context->array_semantic || element->rows > MAX_ELEMENTS)
        return node;
    while (element->semantic_indices.count < element->rows)
        vec_push(e->arena, &element->semantic_indices,
                 element->semantic_indices.count < node.first_row ? next++ : context->semantic->next_index++);
    return node;
}

static Context enter_part(Emitter *e, Context context, const Type *type, const StageNode *parts,
                          uint32_t index) {
    if (context.first) {
        context.first = &context.first->parts[index];
    } else if (type->kind == TYPE_ARRAY && index) {
        context.first = &parts[0];
        context.array_semantic = context.semantic;
    }
    return type->kind == TYPE_ARRAY ? context
                                    : enter_declaration(e, context, type->record->slots.items[index]);
}

static StageNode add_nodes(Emitter *e, Context context, const Type *type) {
    const Type *leaf = innermost_element(type);
    if (is_numeric(leaf) && !is_long_vector(leaf))
        return (context.first ? extend_element : add_element_node)(e, &context, type);
    if (leaf->kind != TYPE_STRUCT || total_elements(type) > MAX_ELEMENTS || !spend_work(e, 1)) {
        emit_error(e, context.variable->at, "a value of type '%s' cannot pass between stages",
                   type_spelling(e->arena, type));
        return (StageNode){0};
    }
    uint32_t count = type == leaf ? type->record->slots.count : type->length;
    StageNode *parts = arena_array(e->arena, StageNode, count + 1);
    for (uint32_t i = 0; i < count; i++)
        parts[i] = add_nodes(e, enter_part(e, context, type, parts, i),
                             type == leaf ? type->record->slots.items[i]->type : type->element);
    return (StageNode){parts};
}

Place stage_place(Emitter *e, const Variable *variable, Passage passage) {
    const Type *type = variable->type;
    bool has_outer = passage.is_per_vertex || is_object(type, OBJECT_STREAM);
    if (has_outer && !type->element) {
        emit_error(e, variable->at, "this parameter must be an array");
        return (Place){.type = type};
    }
    StageNode node =
        add_nodes(e, enter_declaration(e, (Context){passage}, variable), has_outer ? type->element : type);
    node.stream = passage.stream;
    Op reader = passage.direction == DIRECTION_OUTPUT ? OP_OUTPUT_POINT : OP_INPUT;
    return (Place){.kind = PLACE_STAGE,
                   .reader = passage.is_read ? reader : OP_NONE,
                   .is_precise = (variable->qualifiers & QUALIFIER_PRECISE) != 0,
                   .is_read_only = passage.is_read,
                   .awaits_vertex = passage.is_per_vertex,
                   .type = type,
                   .node = arena_copy(e->arena, &node, sizeof node)};
}

bool is_vulkan_builtin(const Variable *variable) {
    return find_attribute(variable->attributes, ATTRIBUTE_VK_EXT_BUILTIN_INPUT) ||
           find_attribute(variable->attributes, ATTRIBUTE_VK_EXT_BUILTIN_OUTPUT);
}

Place builtin_variable_place(Emitter *e, const Variable *variable) {
    bool is_input = find_attribute(variable->attributes, ATTRIBUTE_VK_EXT_BUILTIN_INPUT);
    uint32_t errors = e->module->diagnostics->error_count;
    Place place =
        stage_place(e, variable, (Passage){is_input ? DIRECTION_INPUT : DIRECTION_OUTPUT, is_input});
    return errors == e->module->diagnostics->error_count ? place : failed_place(e, variable->type);
}
