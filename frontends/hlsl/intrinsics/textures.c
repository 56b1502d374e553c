// The methods of textures, typed buffers, feedback textures and subpass inputs.
#include "frontends/hlsl/intrinsics/intrinsic.h"

#define SAMPLED .objects = OBJECT_BIT(TEXTURE), .excluded_flags = OBJECT_WRITABLE | OBJECT_MULTISAMPLED
#define GATHERS(channel, number) \
    {"Gather" channel,   "E4: sampler coordinate | offset &status", \
     LOWER_GATHER,       .op = OP_GATHER, \
     .constant = number, SAMPLED}, \
        {"Gather" channel,   "E4: sampler coordinate offset offset offset offset | &status", \
         LOWER_GATHER_FOUR,  .op = OP_GATHER, \
         .constant = number, SAMPLED}, \
        {"GatherCmp" channel, "E4: comparer coordinate compare | offset &status", \
         LOWER_GATHER,        .op = OP_GATHER, \
         .constant = number,  SAMPLED}, \
    { \
        "GatherCmp" channel, "E4: comparer coordinate compare offset offset offset offset | &status", \
            LOWER_GATHER_FOUR, .op = OP_GATHER, .constant = number, SAMPLED \
    }
#define FEEDBACK(name, parameters) \
    {"WriteSamplerFeedback" name, "void: texture sampler coordinate " parameters, LOWER_FEEDBACK, \
     .op = OP_WRITE_FEEDBACK, .objects = OBJECT_BIT(FEEDBACK_TEXTURE)}

const Intrinsic texture_methods[] = {
    {"Sample", "E: sampler coordinate | offset min_lod &status", LOWER_SAMPLE, .op = OP_SAMPLE, SAMPLED},
    {"SampleLevel", "E: sampler coordinate lod | offset &status", LOWER_SAMPLE, .op = OP_SAMPLE_LEVEL,
     SAMPLED},
    {"SampleBias", "E: sampler coordinate bias | offset min_lod &status", LOWER_SAMPLE, .op = OP_SAMPLE,
     SAMPLED},
    {"SampleGrad", "E: sampler coordinate ddx ddy | offset min_lod &status", LOWER_SAMPLE,
     .op = OP_SAMPLE_GRAD, SAMPLED},
    {"SampleCmp", "float: comparer coordinate compare | offset min_lod &status", LOWER_SAMPLE,
     .op = OP_SAMPLE, SAMPLED},
    {"SampleCmpLevelZero", "float: comparer coordinate compare | offset &status", LOWER_SAMPLE,
     .op = OP_SAMPLE_LEVEL, .constant = AT_LEVEL_ZERO, SAMPLED},
    {"SampleCmpLevel", "float: comparer coordinate compare lod | offset &status", LOWER_SAMPLE,
     .op = OP_SAMPLE_LEVEL, SAMPLED},
    {"SampleCmpBias", "float: comparer coordinate compare bias | offset min_lod &status", LOWER_SAMPLE,
     .op = OP_SAMPLE, SAMPLED},
    {"SampleCmpGrad", "float: comparer coordinate compare ddx ddy | offset min_lod &status", LOWER_SAMPLE,
     .op = OP_SAMPLE_GRAD, SAMPLED},
    {"Load", "E: texel_and_mip | offset &status", LOWER_LOAD, .op = OP_TEXTURE_LOAD, SAMPLED},
    {"Load", "E: texel level | offset &status", LOWER_LOAD, .op = OP_TEXTURE_LOAD,
     .objects = OBJECT_BIT(TEXTURE), .needed_flags = OBJECT_MULTISAMPLED, .excluded_flags = OBJECT_WRITABLE},
    {"Load", "E: texel level | &status", LOWER_LOAD, .op = OP_TEXTURE_LOAD, .objects = OBJECT_BIT(TEXTURE),
     .needed_flags = OBJECT_MULTISAMPLED | OBJECT_WRITABLE},
    {"Load", "E: texel | &status", LOWER_LOAD, .op = OP_TEXTURE_LOAD, .objects = OBJECT_BIT(TEXTURE),
     .needed_flags = OBJECT_WRITABLE, .excluded_flags = OBJECT_MULTISAMPLED},
    {"Load", "E: texel | &status", LOWER_LOAD, .op = OP_TEXTURE_LOAD, .objects = OBJECT_BIT(TYPED_BUFFER)},
    {"GetDimensions", "void: &width &height &depth &layers &samples", LOWER_DIMENSIONS,
     .objects = OBJECT_BIT(TEXTURE) | OBJECT_BIT(TYPED_BUFFER) | OBJECT_BIT(FEEDBACK_TEXTURE)},
    {"GetDimensions", "void: level &width &height &depth &layers &levels", LOWER_DIMENSIONS, SAMPLED},
    GATHERS("", 0),
    GATHERS("Red", 0),
    GATHERS("Green", 1),
    GATHERS("Blue", 2),
    GATHERS("Alpha", 3),
    {"GatherRaw", "E4: sampler coordinate | offset &status", LOWER_GATHER, .op = OP_GATHER_RAW, SAMPLED},
    {"CalculateLevelOfDetail", "float: any_sampler direction", LOWER_LEVEL_OF_DETAIL, .constant = true,
     SAMPLED},
    {"CalculateLevelOfDetailUnclamped", "float: any_sampler direction", LOWER_LEVEL_OF_DETAIL, SAMPLED},
    {"GetSamplePosition", "float2: int", LOWER_OP, .op = OP_SAMPLE_POSITION, .objects = OBJECT_BIT(TEXTURE),
     .needed_flags = OBJECT_MULTISAMPLED},
    {"SubpassLoad", "E:", LOWER_LOAD, .op = OP_TEXTURE_LOAD, .objects = OBJECT_BIT(SUBPASS_INPUT),
     .excluded_flags = OBJECT_MULTISAMPLED},
    {"SubpassLoad", "E: level", LOWER_LOAD, .op = OP_TEXTURE_LOAD, .objects = OBJECT_BIT(SUBPASS_INPUT),
     .needed_flags = OBJECT_MULTISAMPLED},
    FEEDBACK("", "| min_lod"),
    FEEDBACK("Bias", "bias | min_lod"),
    FEEDBACK("Grad", "ddx ddy | min_lod"),
    FEEDBACK("Level", "lod"),
    {0},
};
