#include "driver/linking.h"

#include "frontends/dxil/frontend.h"
#include "frontends/llvm/frontend.h"
#include "ir/link/link.h"

#include <errno.h>
#include <string.h>

enum { NEWEST_MODEL = 69 };

static bool wants_shader(const Compilation *compilation, const Options *options) {
    return options->has_profile ? options->stage != STAGE_LIBRARY
                                : options->entry || compilation->needs_one_entry;
}

// A source is compiled as a library of all that it exports, whatever is made of it afterwards.
static void read_library(Compilation *compilation, const Frontend *frontend, const SourceFile *source) {
    Module *module = &compilation->module;
    const Options *given = module->options;
    Options *options = arena_copy(module->arena, given, sizeof *given);
    options->input = source->path;
    options->shader_model = given->has_profile ? given->shader_model : NEWEST_MODEL;
    options->has_profile = true;
    options->stage = STAGE_LIBRARY;
    options->exports = (StringVec){0};
    options->exports_only_shaders = false;
    module->options = options;
    compilation->unread_bitcode = frontend == &dxil_frontend || is_bitcode(source) ? source->path : NULL;
    frontend->read(module, source);
    compilation->unread_bitcode = NULL;
    module->options = given;
    if (!module->diagnostics->error_count && !module->interface.is_library)
        report_error(module->diagnostics, (Location){.file = source->path},
                     "this is no library, so it cannot be linked; compile it with a profile such as lib_6_3");
    if (module->interface.spirv_types.count)
        report_error(module->diagnostics, (Location){.file = source->path},
                     "code with types of inline SPIR-V cannot be linked");
}

static void add_library(Compilation *compilation, const char *path) {
    Module *module = &compilation->module;
    const SourceFile *source = sources_find(module->sources, path);
    source = source ? source : sources_open(module->sources, path);
    if (!source || source->error) {
        report_error(module->diagnostics, (Location){.file = path}, "cannot read the library: %s",
                     strerror(source ? source->error : ENOENT));
        return;
    }
    const Frontend *frontend = find_frontend(language_of(&(Options){.input = path}, source))->frontend;
    if (!frontend) {
        report_error(module->diagnostics, (Location){.file = path}, "this build links only DXIL and HLSL");
        return;
    }
    LLVMModuleRef joined = module->llvm;
    const Interface interface = module->interface;
    module->llvm = LLVMModuleCreateWithNameInContext(path, module->context);
    LLVMSetDataLayout(module->llvm, SHARED_DATA_LAYOUT);
    module->interface = (Interface){0};
    read_library(compilation, frontend, source);
    LLVMModuleRef code = module->llvm;
    const Interface added = module->interface;
    module->llvm = joined;
    module->interface = interface;
    if (!module->diagnostics->error_count)
        append_library(module, code, &added);
}

// A program of OpenCL C has only such files, and only it takes -include.
static bool has_one_kind_of_input(Module *module, const Frontend *frontend) {
    const Options *options = module->options;
    if (options->forced_includes.count && !frontend->links_sources) {
        report_error(module->diagnostics, (Location){.file = options->input},
                     "-include is only for OpenCL C");
        return false;
    }
    vec_each(path, &options->libraries) {
        const Frontend *other = find_frontend(language_by_name(&(Options){.input = *path}))->frontend;
        bool is_said_to_be = frontend->links_sources && options->language;
        if (!is_said_to_be && (other && other->links_sources) != frontend->links_sources) {
            report_error(module->diagnostics, (Location){.file = *path},
                         "OpenCL C links only with OpenCL C source");
            return false;
        }
    }
    return true;
}

void read_input_modules(Compilation *compilation, const Frontend *frontend, const SourceFile *source) {
    Module *module = &compilation->module;
    const Options *options = module->options;
    if (!has_one_kind_of_input(module, frontend))
        return;
    if (options->links && !options->preprocess_only && !frontend->links_sources) {
        read_library(compilation, frontend, source);
        vec_each(path, &options->libraries)
            if (!module->diagnostics->error_count)
                add_library(compilation, *path);
    } else {
        frontend->read(module, source);
        compilation->unread_bitcode = NULL;
        bool is_picked_from = wants_shader(compilation, options) || options->has_profile ||
                              options->exports.count || options->exports_only_shaders;
        if (frontend != &dxil_frontend || !module->interface.is_library || !is_picked_from)
            return;
    }
    if (!module->diagnostics->error_count)
        resolve_links(module, wants_shader(compilation, options));
}
