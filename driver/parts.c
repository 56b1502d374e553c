#include "driver/parts.h"

#include "frontends/dxil/frontend.h"
#include "frontends/hlsl/frontend.h"
#include "frontends/llvm/frontend.h"
#include "frontends/opencl/frontend.h"
#include "frontends/spirv/frontend.h"
#include "ir/builtins/builtins.h"
#include "targets/amdgpu/target.h"
#include "targets/cpu/target.h"
#include "targets/dxil/target.h"
#include "targets/llvm/target.h"
#include "targets/source/target.h"
#include "targets/spirv/target.h"
#include "targets/spirv_cl/target.h"

#define IN_EVERY_BUILD(part) &part
#ifdef KILN_FULL
#define IN_FULL_BUILD(part) &part
const bool IS_FULL_BUILD = true;
#else
#define IN_FULL_BUILD(part) NULL
const bool IS_FULL_BUILD = false;
#endif

const FrontendRow FRONTENDS[] = {
    {"hlsl", &hlsl_frontend},   {"cl", IN_FULL_BUILD(opencl_frontend)}, {"dxil", &dxil_frontend},
    {"spirv", &spirv_frontend}, {"llvm", IN_FULL_BUILD(llvm_frontend)}, {0},
};

#define X(name, extension, target, builds, ...) {name, extension, builds(target), __VA_ARGS__},
const TargetRow TARGETS[] = {EACH_TARGET(X, , ){0}};
#undef X

const Pass *const LINK_BUILTINS = IN_FULL_BUILD(link_builtins_pass);
const Pass *const SAVE_IR = IN_FULL_BUILD(save_ir_pass);
