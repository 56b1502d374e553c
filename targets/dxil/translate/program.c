// Makes the Program of a module, and then reads off it what the container and the reflection must say.
//
// translate_to_dxil
//     before:  %v = fadd <2 x float> kiln.raw_load(%data, %i, 0), %w
//     after:   %r = dx.op.rawBufferLoad(%data, %i, 0)     %x = fadd %r.0, %w.x     %y = fadd %r.1, %w.y
//
// describe_dxil
//     before:  dx.op.waveActiveOp, and a buffer without a register
//     after:   the feature WAVES, and the register u0
#include "targets/dxil/program.h"
#include "targets/dxil/passes.h"

// The oldest that knows the model, but 1.8 at least: runtimes refuse what a later validator adds.
static uint32_t default_validator(uint32_t model) {
    return model > 68 ? 100 + model % 10 : 108;
}

static void translate_to_dxil(Module *module) {
    Interface *interface = &module->interface;
    uint32_t validator = module->options->validator_version;
    Program *program = module->target_state = arena_new(module->arena, Program);
    *program = (Program){
        .module = module,
        .arena = module->arena,
        .is_library = interface->is_library,
        .kind = interface->is_library ? KIND_LIBRARY : shader_kind(interface->entries.items[0].stage),
        .model = interface->shader_model,
        .validator =
            validator && validator != UNSET ? validator : default_validator(interface->shader_model)};
    dx_init_module(&program->dx, module->arena);
    program->dx.has_native_16_bits = interface->native_16bit_types;
    describe_bindings(program);
    vec_each(entry, &interface->entries)
        vec_push(module->arena, &program->shaders,
                 (Shader){.entry = entry, .signatures = build_signatures(module, entry)});
    vec_each(shader, &program->shaders)
        if (!module->diagnostics->error_count)
            translate_shader(program, shader);
}

const Pass translate_to_dxil_pass = {"translate_to_dxil", translate_to_dxil,
                                     FORM_INLINED | FORM_DIRECT_HANDLES | FORM_SHADERS |
                                         FORM_BUFFERS_BY_ADDRESS | FORM_FLAT_MEMORY | FORM_LEGAL_TYPES |
                                         FORM_MARKED_RESOURCES,
                                     .is_chained = true};

// For reflection.
static void record_choices(Program *program) {
    program->module->required_features = feature_names(program->arena, program->flags);
    vec_push(program->arena, &program->module->baselines,
             {"shader_model", arena_printf(program->arena, "6.%u", program->model % 10)});
    vec_each(shader, &program->shaders) {
        for (uint32_t i = 0; i < shader->entry->elements.count; i++) {
            SignatureElement *element = &shader->entry->elements.items[i];
            if (shader->signatures.ids[i] == UNSET)
                continue;
            const PackedElement *packed =
                &shader->signatures.of[signature_index(element->direction)].items[shader->signatures.ids[i]];
            element->packed_row = packed->row;
            element->packed_column = packed->column;
        }
    }
}

static void describe_dxil(Module *module) {
    complete_bindings(module->target_state);
    collect_usage(module->target_state);
    record_choices(module->target_state);
}

const Pass describe_dxil_pass = {"describe_dxil", describe_dxil, .is_chained = true};
