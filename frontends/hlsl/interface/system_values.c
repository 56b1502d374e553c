// The types that system values must have.
#include "frontends/hlsl/interface/signatures.h"

typedef enum Number { NUMBER_FLOAT, NUMBER_INTEGER, NUMBER_TRUTH } Number;

typedef struct SystemValueType {
    const char *description;
    Number number;
    uint32_t least_columns, most_columns;
    bool has_rows; // and so an index too
} SystemValueType;

#define ONE_UINT {"a uint", NUMBER_INTEGER, 1, 1}
#define ONE_FLOAT {"a float", NUMBER_FLOAT, 1, 1}
#define THREAD_ID {"one to three integers", NUMBER_INTEGER, 1, 3}

static const SystemValueType system_value_types[SV_COUNT] = {
    [SV_POSITION] = {"a float4", NUMBER_FLOAT, 1, 4},
    [SV_CLIP_DISTANCE] = {"made of floats", NUMBER_FLOAT, 1, 4, true},
    [SV_CULL_DISTANCE] = {"made of floats", NUMBER_FLOAT, 1, 4, true},
    [SV_TESS_FACTOR] = {"an array of floats", NUMBER_FLOAT, 1, 1, true},
    [SV_INSIDE_TESS_FACTOR] = {"a float or an array of them", NUMBER_FLOAT, 1, 1, true},
    [SV_DOMAIN_LOCATION] = {"one to three floats", NUMBER_FLOAT, 1, 3},
    [SV_BARYCENTRICS] = {"a float3", NUMBER_FLOAT, 3, 3, true},
    [SV_IS_FRONT_FACE] = {"a bool", NUMBER_TRUTH, 1, 1},
    [SV_CULL_PRIMITIVE] = {"a bool", NUMBER_TRUTH, 1, 1},
    [SV_DEPTH] = ONE_FLOAT,
    [SV_DEPTH_LESS_EQUAL] = ONE_FLOAT,
    [SV_DEPTH_GREATER_EQUAL] = ONE_FLOAT,
    [SV_DISPATCH_THREAD_ID] = THREAD_ID,
    [SV_GROUP_ID] = THREAD_ID,
    [SV_GROUP_THREAD_ID] = THREAD_ID,
    [SV_GROUP_INDEX] = ONE_UINT,
    [SV_VERTEX_ID] = ONE_UINT,
    [SV_INSTANCE_ID] = ONE_UINT,
    [SV_RENDER_TARGET_ARRAY_INDEX] = ONE_UINT,
    [SV_VIEWPORT_ARRAY_INDEX] = ONE_UINT,
    [SV_OUTPUT_CONTROL_POINT_ID] = ONE_UINT,
    [SV_PRIMITIVE_ID] = ONE_UINT,
    [SV_GS_INSTANCE_ID] = ONE_UINT,
    [SV_SAMPLE_INDEX] = ONE_UINT,
    [SV_COVERAGE] = ONE_UINT,
    [SV_INNER_COVERAGE] = ONE_UINT,
    [SV_STENCIL_REF] = ONE_UINT,
    [SV_VIEW_ID] = ONE_UINT,
    [SV_SHADING_RATE] = ONE_UINT,
    [SV_START_VERTEX_LOCATION] = ONE_UINT,
    [SV_START_INSTANCE_LOCATION] = ONE_UINT,
};

// In some places a system value's name is only a name.
static bool is_plain_data(Stage stage, const SignatureElement *element) {
    SystemValue value = element->system_value;
    if (stage != STAGE_VERTEX || element->direction != DIRECTION_INPUT)
        return value == SV_INSTANCE_ID || (element->direction == DIRECTION_PATCH && value != SV_TESS_FACTOR &&
                                           value != SV_INSIDE_TESS_FACTOR);
    return value == SV_POSITION || value == SV_CLIP_DISTANCE || value == SV_CULL_DISTANCE ||
           value == SV_RENDER_TARGET_ARRAY_INDEX || value == SV_VIEWPORT_ARRAY_INDEX;
}

const char *check_system_value(Arena *arena, Stage stage, const SignatureElement *element) {
    const SystemValueType *wanted = &system_value_types[element->system_value];
    if (!wanted->description || is_plain_data(stage, element))
        return NULL;
    bool number_fits = scalar_is_float(element->scalar) == (wanted->number == NUMBER_FLOAT) &&
                       (element->scalar != SCALAR_BOOL || wanted->number == NUMBER_TRUTH);
    if (!number_fits || element->columns < wanted->least_columns || element->columns > wanted->most_columns ||
        (element->rows > 1 && !wanted->has_rows))
        return arena_printf(arena, "must be %s, as %s is", wanted->description,
                            system_value_name(element->system_value));
    return element->semantic_index && !wanted->has_rows ? "has a semantic that takes no index" : NULL;
}
