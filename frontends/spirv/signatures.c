// Inputs and outputs become elements of the signatures: one for each location, in a row that follows from it.
// So stages that are compiled apart link as they do on Vulkan.
#include "frontends/spirv/stages.h"

enum { FIRST_LOCATION_ROW = 1, FIRST_PATCH_ROW = 6, END_OF_LOCATION_ROWS = 28, END_OF_ROWS = 32 };

typedef struct Declarer {
    Reader *r;
    StageVariable *variable;
    uint32_t location;
} Declarer;

static void take_decorations(Declarer *d, StageNode *node, uint32_t id, uint32_t member) {
    Reader *r = d->r;
    SignatureElement *declared = &node->declared;
    d->location = decoration(r, id, member, SpvDecorationLocation, d->location);
    node->builtin = decoration(r, id, member, SpvDecorationBuiltIn, node->builtin);
    declared->vulkan_component =
        decoration(r, id, member, SpvDecorationComponent, declared->vulkan_component);
    declared->vulkan_index = decoration(r, id, member, SpvDecorationIndex, declared->vulkan_index);
    declared->stream = decoration(r, id, member, SpvDecorationStream, declared->stream);
    declared->is_flat |= is_decorated(r, id, member, SpvDecorationFlat) ||
                         is_decorated(r, id, member, SpvDecorationPerVertexKHR);
    declared->is_noperspective |= is_decorated(r, id, member, SpvDecorationNoPerspective);
    declared->is_centroid |= is_decorated(r, id, member, SpvDecorationCentroid);
    declared->is_sample |= is_decorated(r, id, member, SpvDecorationSample);
    declared->is_precise |= is_decorated(r, id, member, SpvDecorationInvariant);
    if (is_decorated(r, id, member, SpvDecorationPerPrimitiveEXT)) {
        declared->is_flat = true;
        if (r->entry->stage == STAGE_MESH)
            declared->direction = DIRECTION_PRIMITIVE;
    }
}

static void add_located_element(Declarer *d, StageNode *leaf) {
    Reader *r = d->r;
    SignatureElement element = leaf->declared;
    Stage stage = r->entry->stage;
    bool is_patch = element.direction == DIRECTION_PATCH,
         is_target = stage == STAGE_PIXEL && !d->variable->is_input,
         is_attribute = stage == STAGE_VERTEX && d->variable->is_input;
    uint32_t component = element.vulkan_component == UNSET ? 0 : element.vulkan_component;
    require(r, d->location != UNSET && component < MOST_COMPONENTS &&
                   component + leaf->type->count <= MOST_COMPONENTS);
    if (scalar_size(leaf->type->scalar) > sizeof(uint32_t))
        refuse_module(r, "'%s' has a 64-bit type, which is not supported for inputs and outputs",
                      element.name);
    element.type = data_vector(r->arena, leaf->type->scalar, leaf->type->count);
    element.scalar = leaf->type->scalar;
    element.rows = 1;
    element.columns = leaf->type->count;
    element.semantic_index = element.vulkan_location = d->location++;
    element.spells_index = true;
    element.semantic = arena_printf(r->arena, "%s%s", is_patch ? "PATCH" : "TEXCOORD",
                                    (const char *[]){"", "_Y", "_Z", "_W"}[component]);
    if ((is_target || is_attribute) && component && !is_for_vulkan(r))
        refuse_module(r, "'%s' starts at component %u, which only Vulkan's attributes and render targets can",
                      element.name, component);
    if (is_target) {
        element.system_value = SV_TARGET;
        element.semantic = system_value_name(SV_TARGET);
        element.semantic_index += element.vulkan_index == 1; // the second source of blending
    } else if (!is_attribute && !is_for_vulkan(r)) {
        uint32_t first = is_patch ? FIRST_PATCH_ROW : FIRST_LOCATION_ROW,
                 count = (is_patch ? END_OF_ROWS : END_OF_LOCATION_ROWS) - first;
        if (element.vulkan_location >= count)
            refuse_module(r, "'%s' reaches location %u, and Direct3D's signature has room up to %u",
                          element.name, element.vulkan_location, count - 1);
        element.packed_row = first + element.vulkan_location;
        element.packed_column = component;
    }
    leaf->element = r->entry->elements.count;
    vec_push(r->arena, &r->entry->elements, element);
}

static void add_parts(Declarer *d, StageNode *node) {
    Reader *r = d->r;
    const Type *type = node->type;
    if (type->llvm) {
        if (node->builtin == SpvBuiltInMax)
            add_located_element(d, node);
        return;
    }
    require(r, has_parts(type));
    spend(r, (uint64_t)type->count * sizeof *node / sizeof(Value));
    StageNode *parts = arena_array(r->arena, StageNode, type->count);
    for (uint32_t i = 0; i < type->count; i++) {
        parts[i] = *node;
        parts[i].type = part_type(r, type, i);
        if (type->members) {
            parts[i].declared.name = arena_printf(r->arena, "%s%s%s", node->declared.name,
                                                  *node->declared.name ? "." : "", member_name(r, type, i));
            take_decorations(d, &parts[i], type->id, i);
        } else if (node->builtin == SpvBuiltInMax) {
            parts[i].declared.name = arena_printf(r->arena, "%s[%u]", node->declared.name, i);
        } else {
            parts[i].ordinal = i;
            parts[i].length = type->count;
        }
        add_parts(d, &parts[i]);
    }
    node->parts = parts;
}

// On the variable, or on the first member of its block.
static bool has_mark(Reader *r, uint32_t id, const Type *type, SpvDecoration which) {
    while (type->kind == SpvOpTypeArray)
        type = type->element;
    return is_decorated(r, id, UNSET, which) || is_decorated(r, type->id, 0, which);
}

static bool has_vertices(Reader *r, const StageVariable *variable, const Type *type) {
    switch (r->entry->stage) {
    case STAGE_HULL: return true;
    case STAGE_DOMAIN:
    case STAGE_GEOMETRY: return variable->is_input;
    case STAGE_MESH: return !variable->is_input;
    case STAGE_PIXEL: return has_mark(r, variable->words[2], type, SpvDecorationPerVertexKHR);
    default: return false;
    }
}

static void count_control_points(Reader *r, uint32_t count) {
    EntryPoint *entry = r->entry;
    if ((entry->stage == STAGE_HULL || entry->stage == STAGE_DOMAIN) && !r->module->options->patch_points &&
        count > entry->input_control_points)
        entry->input_control_points = count;
}

void declare_stage_variable(Reader *r, const uint32_t *words) {
    uint32_t id = words[2];
    const Type *type = type_of(r, words[1])->element;
    const char *name = id_of(r, id)->name;
    StageVariable *variable = arena_new(r->arena, StageVariable);
    *variable = (StageVariable){words,
                                {.variable = variable, .builtin = SpvBuiltInMax, .declared = DEFAULT_ELEMENT},
                                words[3] == SpvStorageClassInput};
    Declarer d = {r, variable, UNSET};
    StageNode *root = &variable->root;
    root->declared.location = r->entry->location;
    root->declared.direction = variable->is_input ? DIRECTION_INPUT : DIRECTION_OUTPUT;
    take_decorations(&d, root, id, UNSET);
    if (has_mark(r, id, type, SpvDecorationPatch) || root->builtin == SpvBuiltInTessLevelOuter ||
        root->builtin == SpvBuiltInTessLevelInner)
        root->declared.direction = DIRECTION_PATCH;
    else
        variable->is_per_vertex = type->kind == SpvOpTypeArray && has_vertices(r, variable, type);
    root->type = variable->is_per_vertex ? type->element : type;
    root->declared.is_per_vertex = variable->is_per_vertex;
    root->declared.name = name && *name         ? name
                          : root->type->members ? ""
                                                : arena_printf(r->arena, "variable%u", id);
    if (variable->is_per_vertex && variable->is_input)
        count_control_points(r, type->count);
    add_parts(&d, root);
    vec_push(r->arena, &r->stage_variables, variable);
}
