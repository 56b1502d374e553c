// The capabilities and extensions that inline SPIR-V gets without naming them, because dxc infers them.
#include "targets/spirv/implied.h"

typedef struct Implied {
    uint32_t first, last;
    SpvCapability capability; // or 0
    const char *extension;    // or NULL
    uint32_t core_version;
} Implied;

#define WAVE(first, last, group) \
    {SpvOpGroupNonUniform##first, SpvOpGroupNonUniform##last, SpvCapabilityGroupNonUniform##group}

static const Implied BY_OPCODE[] = {
    WAVE(Elect, Elect, ),
    WAVE(All, AllEqual, Vote),
    WAVE(Broadcast, BallotFindMSB, Ballot),
    WAVE(Shuffle, ShuffleXor, Shuffle),
    WAVE(ShuffleUp, ShuffleDown, ShuffleRelative),
    WAVE(IAdd, LogicalXor, Arithmetic),
    WAVE(QuadBroadcast, QuadSwap, Quad),
    {SpvOpDPdxFine, SpvOpFwidthCoarse, SpvCapabilityDerivativeControl},
    {SpvOpImageQuerySizeLod, SpvOpImageQuerySamples, SpvCapabilityImageQuery},
};

static const Implied BY_MODE[] = {
    {SpvExecutionModePostDepthCoverage, SpvExecutionModePostDepthCoverage,
     SpvCapabilitySampleMaskPostDepthCoverage, "SPV_KHR_post_depth_coverage"},
    {SpvExecutionModeDenormPreserve, SpvExecutionModeDenormPreserve, SpvCapabilityDenormPreserve,
     "SPV_KHR_float_controls", 14},
    {SpvExecutionModeDenormFlushToZero, SpvExecutionModeDenormFlushToZero, SpvCapabilityDenormFlushToZero,
     "SPV_KHR_float_controls", 14},
    {SpvExecutionModeEarlyAndLateFragmentTestsAMD, SpvExecutionModeEarlyAndLateFragmentTestsAMD, 0,
     "SPV_AMD_shader_early_and_late_fragment_tests"},
    {SpvExecutionModeStencilRefUnchangedFrontAMD, SpvExecutionModeStencilRefLessBackAMD, 0,
     "SPV_AMD_shader_early_and_late_fragment_tests"},
    {SpvExecutionModeStencilRefUnchangedFrontAMD, SpvExecutionModeStencilRefLessBackAMD,
     SpvCapabilityStencilExportEXT, "SPV_EXT_shader_stencil_export"},
    {SpvExecutionModeStencilRefReplacingEXT, SpvExecutionModeStencilRefReplacingEXT,
     SpvCapabilityStencilExportEXT, "SPV_EXT_shader_stencil_export"},
};

static void imply(Binary *binary, const Implied *table, size_t count, uint32_t number) {
    for (const Implied *row = table; row < table + count; row++) {
        if (number < row->first || number > row->last)
            continue;
        if (row->capability)
            need_capability(binary, row->capability);
        if (row->extension)
            need_extension(binary, row->extension, row->core_version);
    }
}

void imply_by_opcode(Binary *binary, uint32_t opcode) {
    imply(binary, BY_OPCODE, COUNT_OF(BY_OPCODE), opcode);
}

void imply_by_mode(Binary *binary, uint32_t mode) {
    imply(binary, BY_MODE, COUNT_OF(BY_MODE), mode);
}

bool spells_wave_operation(Module *module) {
    each_function(function, module->llvm) {
        if (op_of_function(module, function) != OP_SPIRV_INSTRUCTION)
            continue;
        each_use(use, function) {
            LLVMValueRef call = LLVMGetUser(use);
            uint32_t opcode = op_constant(call, INLINE_SPIRV_OPCODE);
            if (opcode >= SpvOpGroupNonUniformElect && opcode <= SpvOpGroupNonUniformQuadSwap &&
                !*module->interface.strings.items[op_constant(call, INLINE_SPIRV_SET)])
                return true;
        }
    }
    return false;
}
