// OpenCL C 1.0 to 3.0, through Clang.
#include "frontends/opencl/frontend.h"

#include "frontends/opencl/clang_shim.h"
#include "frontends/opencl/component_stores.h"
#include "frontends/opencl/extensions.h"
#include "frontends/opencl/input_key.h"
#include "frontends/opencl/programs.h"
#include "ir/build.h"
#include "ir/kernel_metadata.h"
#include "support/embed.h"
#include "support/files.h"

#include <string.h>

EMBED_FILE(opencl_header, KILN_OPENCL_HEADER);

#define BUILT_IN_FOLDER "/<built-in>"

enum { DEFAULT_VERSION = 120, DEVICE_VERSION = 300 };

static const char *const FIXED_ARGUMENTS[] = {
    "-x",
    "cl",
    "-finclude-default-header",
    "-fdeclare-opencl-builtins",
    "-cl-kernel-arg-info",
    "-nostdsysteminc",
    "-nobuiltininc",
    "-internal-isystem",
    BUILT_IN_FOLDER,

    "-disable-lifetime-markers",
    "-source-date-epoch", // __DATE__ and __TIME__ would make each output differ
    "0",
    "-ferror-limit",
    "20",
    "-D__IMAGE_SUPPORT__=1",
    "-D__KILN__=1",
    EXTENSIONS_ARGUMENT,
};

// Options that Clang's compiler proper takes, but acts on only with what its driver would add.
static const struct {
    const char *flag, *meaning;
} TRANSLATED_FLAGS[] = {
    {"-cl-finite-math-only", "-menable-no-infs"},
    {"-cl-finite-math-only", "-menable-no-nans"},
    {"-cl-mad-enable", "-ffp-contract=fast-honor-pragmas"},
};

static void add_build_option(Arena *arena, const char *flag, StringVec *arguments) {
    // Clang does not take these. The first is for the targets, and the others ask for what always holds.
    static const char *const WITHHELD[] = {FLUSHING_OPTION, "-cl-no-subgroup-ifp", "-cl-strict-aliasing"};
    for (size_t i = 0; i < COUNT_OF(WITHHELD); i++)
        if (strcmp(flag, WITHHELD[i]) == 0)
            return;
    vec_push(arena, arguments, flag);
    for (size_t i = 0; i < COUNT_OF(TRANSLATED_FLAGS); i++)
        if (strcmp(flag, TRANSLATED_FLAGS[i].flag) == 0)
            vec_push(arena, arguments, TRANSLATED_FLAGS[i].meaning);
}

static void add_preprocessor_arguments(Arena *arena, const Options *options, StringVec *arguments) {
    vec_push(arena, arguments, arena_printf(arena, "-D__OPENCL_VERSION__=%d", DEVICE_VERSION));
    vec_each(define, &options->defines) {
        bool undefines = **define == '-';
        vec_push(arena, arguments, undefines ? "-U" : "-D");
        vec_push(arena, arguments, *define + undefines);
    }
    vec_each(folder, &options->include_folders) {
        vec_push(arena, arguments, "-I");
        vec_push(arena, arguments, *folder);
    }
    vec_each(file, &options->forced_includes) {
        vec_push(arena, arguments, "-include");
        vec_push(arena, arguments, *file);
    }
}

static void add_diagnostic_arguments(Module *module, StringVec *arguments) {
    Arena *arena = module->arena;
    const Options *options = module->options;
    vec_push(arena, arguments, "-Wno-unknown-warning-option");
    // Drivers only warn of these, and kernels rely on that.
    vec_push(arena, arguments, "-Wno-error=incompatible-pointer-types");
    vec_push(arena, arguments, "-Wno-error=int-conversion");
    vec_push(arena, arguments, "-Wno-error=implicit-int");
    vec_each(flag, &options->warning_flags)
        vec_push(arena, arguments, arena_printf(arena, "-W%s", *flag));
    if (options->hide_warnings)
        vec_push(arena, arguments, "-w");
    if (options->warnings_are_errors)
        vec_push(arena, arguments, "-Werror");
    if (module->wants_locations) {
        bool describes_variables = options->debug_info && !module->target->has_opencl_builtins &&
                                   (module->target->has_pointers || options->opt_level <= OPT_DEBUG);
        vec_push(arena, arguments,
                 describes_variables ? "-debug-info-kind=limited" : "-debug-info-kind=line-tables-only");
        vec_push(arena, arguments, "-dwarf-version=5");
        vec_push(arena, arguments, "-fdebug-compilation-dir=.");
    }
}

static StringVec clang_arguments(Module *module, const char *path) {
    Arena *arena = module->arena;
    const Options *options = module->options;
    uint32_t version = options->opencl_version ? options->opencl_version : DEFAULT_VERSION;
    StringVec arguments = {0};
    for (size_t i = 0; i < COUNT_OF(FIXED_ARGUMENTS); i++)
        vec_push(arena, &arguments, FIXED_ARGUMENTS[i]);
    vec_push(arena, &arguments, arena_printf(arena, "-triple=%s", SHARED_TRIPLE));
    vec_push(arena, &arguments, arena_printf(arena, "-cl-std=CL%u.%u", version / 100, version / 10 % 10));
    // Clang runs no pass here, but without a level it would leave C99's inline functions undefined.
    vec_push(arena, &arguments, "-O2");
    if (options->opt_level <= OPT_DEBUG)
        vec_push(arena, &arguments, "-relaxed-aliasing");
    vec_push(arena, &arguments, "-main-file-name");
    vec_push(arena, &arguments, path_file_name(path));
    vec_each(flag, &options->opencl_flags)
        add_build_option(arena, *flag, &arguments);
    add_preprocessor_arguments(arena, options, &arguments);
    add_diagnostic_arguments(module, &arguments);
    vec_push(arena, &arguments, path[0] == '-' ? arena_printf(arena, "./%s", path) : path);
    return arguments;
}

static bool computes_with_double_literal(Module *module, LLVMValueRef instruction) {
    LLVMValueRef callee = called_function(instruction);
    if (callee && strcmp(name_of(callee), "printf") == 0)
        return false;
    for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
        LLVMValueRef operand = LLVMGetOperand(instruction, (unsigned)i);
        if (LLVMIsAConstantFP(operand) && LLVMTypeOf(operand) == module->f64)
            return true;
    }
    return false;
}

// Doubles are an optional and slow feature of graphics APIs, and `0.1` asks for them by accident.
static void warn_of_double_literal(Module *module) {
    static const char WARNING[] = "double-literal";
    if (warning_severity(module->diagnostics, WARNING) == SEVERITY_IGNORED)
        return;
    each_function(function, module->llvm)
        each_instruction_in(instruction, function)
            if (computes_with_double_literal(module, instruction)) {
                report_warning(module->diagnostics, location_of(module, instruction), WARNING,
                               "only a literal makes this arithmetic double, which needs a device with "
                               "doubles; add the suffix 'f', or use -cl-single-precision-constant");
                return;
            }
}

// Compiles and joins the files of --link. Returns whether any of them spells `double`.
static bool add_other_files(Module *module, ClangJob job) {
    bool names_double = false;
    vec_each(path, &module->options->libraries) {
        job.arguments = clang_arguments(module, *path);
        ClangResult result = clang_compile(&job);
        names_double |= result.names_double;
        if (result.llvm)
            join_program(module, result.llvm, *path);
    }
    return names_double;
}

static void read_opencl(Module *module, const SourceFile *source) {
    const char *text = arena_printf(module->arena, "%s#line 1\n%.*s", EXTENSIONS_PRELUDE,
                                    (int)EMBEDDED_SIZE(opencl_header), opencl_header_start);
    SourceFile header = {BUILT_IN_FOLDER "/opencl-c-base.h", text, strlen(text)};
    ClangJob job = {module->context, module->diagnostics, clang_arguments(module, source->path), &header};
    if (module->options->preprocess_only) {
        clang_preprocess(&job, &module->preprocessed);
        return;
    }
    if (module->shortcut && !module->options->links && takes_opencl_shortcut(module, job))
        return;
    ClangResult result = clang_compile(&job);
    if (!result.llvm)
        return;
    module_adopt(module, result.llvm);
    result.names_double |= add_other_files(module, job);
    if (module->diagnostics->error_count)
        return;
    narrow_component_stores(module);
    normalize_kernel_metadata(module);
    record_build_options(module);
    if (module->interface.entries.count == 0)
        report_error(module->diagnostics, (Location){source->path}, "the source defines no kernel");
    else if (!result.names_double && !module->target->has_pointers)
        warn_of_double_literal(module);
}

const Frontend opencl_frontend = {
    .read = read_opencl, .preprocesses = true, .may_call_builtins = true, .links_sources = true};
