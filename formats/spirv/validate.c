#include "formats/spirv/validate.h"

#include "formats/spirv/instructions.h"
#include "formats/spirv/libspirv.h"
#include "formats/spirv/readable_copy.h"

#include <string.h>

static const spv_validator_limit LIMITS[] = {
    spv_validator_limit_max_struct_members,
    spv_validator_limit_max_struct_depth,
    spv_validator_limit_max_local_variables,
    spv_validator_limit_max_global_variables,
    spv_validator_limit_max_switch_branches,
    spv_validator_limit_max_function_args,
    spv_validator_limit_max_control_flow_nesting_depth,
    spv_validator_limit_max_access_chain_indexes,
    spv_validator_limit_max_id_bound,
};

static spv_target_env environment_of(uint32_t vulkan_version, uint32_t spirv_version) {
    switch (vulkan_version) {
    case 10: return SPV_ENV_VULKAN_1_0;
    case 11: return spirv_version >= 0x10400 ? SPV_ENV_VULKAN_1_1_SPIRV_1_4 : SPV_ENV_VULKAN_1_1;
    case 12: return SPV_ENV_VULKAN_1_2;
    case 13: return SPV_ENV_VULKAN_1_3;
    default: return SPV_ENV_UNIVERSAL_1_6;
    }
}

// Debian 13's version wants a scalar for the array that Vulkan prescribes.
static bool is_false_alarm(const char *problem) {
    return strstr(problem, "VUID-CullPrimitiveEXT-CullPrimitiveEXT-07036") &&
           strcmp(spvSoftwareVersionString(), "v2025.1") == 0;
}

// NULL if there is none.
static const char *find_problem(Arena *arena, spv_const_binary_t binary, SpirvRules rules, bool has_limits) {
    spv_context context = spvContextCreate(environment_of(rules.vulkan_version, binary.code[VERSION_WORD]));
    spv_validator_options options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetRelaxBlockLayout(options, true);
    spvValidatorOptionsSetScalarBlockLayout(options, rules.has_scalar_blocks);
    spvValidatorOptionsSetFriendlyNames(options, false); // naming every id would take a third of the time
    for (size_t i = 0; !has_limits && i < COUNT_OF(LIMITS); i++)
        spvValidatorOptionsSetUniversalLimit(options, LIMITS[i], INT32_MAX);
    spv_diagnostic diagnostic = NULL;
    const char *problem = NULL;
    if (spvValidateWithOptions(context, options, &binary, &diagnostic) != SPV_SUCCESS)
        problem = arena_strdup(arena, diagnostic ? diagnostic->error : "");
    spvDiagnosticDestroy(diagnostic);
    spvValidatorOptionsDestroy(options);
    spvContextDestroy(context);
    return problem && !is_false_alarm(problem) ? problem : NULL;
}

SpirvVerdict spirv_validate(Arena *arena, const uint32_t *words, size_t count, SpirvRules rules) {
    if (rules.has_no_stand_in && !spirv_parses(words, count))
        return (SpirvVerdict){0};
    const WordVec copy = readable_copy(arena, words, count, rules.may_be_later);
    spv_const_binary_t binary = {copy.count ? copy.items : words, copy.count ? copy.count : count};
    const char *problem = find_problem(arena, binary, rules, true);
    return (SpirvVerdict){problem, problem && !find_problem(arena, binary, rules, false)};
}
