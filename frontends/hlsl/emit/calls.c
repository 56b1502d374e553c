// Inlines calls. Arguments are copied in and out, except where nothing could tell the difference.
#include "frontends/hlsl/emit/emitter.h"
#include "frontends/hlsl/emit/inline_spirv.h"
#include "frontends/hlsl/interface/entries.h"

static const Statement *final_return_of(const Function *function) {
    const Statement *last = function->body->body;
    while (last && last->next)
        last = last->next;
    return last && last->kind == STATEMENT_RETURN && function->return_count == 1 ? last : NULL;
}

Frame new_frame(Emitter *e, const Function *function) {
    spend_work(e, function->variable_count);
    return (Frame){.function = function,
                   .caller = e->frame,
                   .variables = arena_array(e->arena, Place, function->variable_count),
                   .final_return = final_return_of(function)};
}

Place emit_function(Emitter *e, Frame *frame) {
    const Function *function = frame->function;
    const Token *call = e->at;
    const Type *type = function->result->type;
    bool is_precise = function->qualifiers & QUALIFIER_PRECISE;
    if (type != &hlsl_void && (!frame->final_return || is_precise)) {
        frame->result = new_place(e, type, "");
        frame->result.is_precise = is_precise;
    }
    note_vulkan_requirements(e, function->attributes);
    describe_call(e, frame);
    e->frame = frame;
    move_to_token(e, function->at);
    emit_execution_modes(e, function->attributes);
    describe_object(e, &frame->object);
    vec_each(parameter, &function->parameters)
        describe_variable(e, *parameter, &frame->variables[(*parameter)->index]);
    emit_statement(e, function->body);
    place_label(e, &frame->exit);
    if (!e->is_reachable) // the rest of the caller's expression still needs a block
        continue_in(e, append_block(e, "never"));
    e->frame = frame->caller ? frame->caller : &e->body->root;
    move_to_token(e, call);
    frame->result.owner = NULL;
    frame->result.is_precise = false;
    return frame->result.kind ? snapshot(e, frame->result) : failed_place(e, type);
}

static bool can_call(Emitter *e, const Expr *call) {
    const Function *function = call->function;
    if (!function->body) {
        emit_error(e, call->at, "the function '%s' is called but never defined", function->name->text);
        return false;
    }
    for (const Frame *frame = e->frame; frame; frame = frame->caller) {
        if (frame->function == function) {
            emit_error(e, call->at, "recursive call to '%s'; GPU code cannot recurse", function->name->text);
            return false;
        }
    }
    return true;
}

static bool is_output(const Variable *parameter) {
    return parameter->qualifiers & QUALIFIER_OUT;
}

// Whether the callee can reach the same variable by another argument, and change it through one.
static bool is_aliased(const Frame *frame, const Place *arguments, uint32_t which) {
    const VariableVec *parameters = &frame->function->parameters;
    LLVMValueRef variable = arguments[which].variable;
    if (frame->object.kind == PLACE_MEMORY && frame->object.variable == variable)
        return true;
    for (uint32_t i = 0; i < parameters->count; i++)
        if (i != which && is_output(parameters->items[i]) && arguments[i].kind == PLACE_MEMORY &&
            arguments[i].variable == variable)
            return true;
    return false;
}

// Whether the parameter may simply be the argument's place.
static bool may_refer(const Frame *frame, const Place *arguments, uint32_t which) {
    const Variable *parameter = frame->function->parameters.items[which];
    const Place *argument = &arguments[which];
    bool is_same_type = argument->type->plain == parameter->type->plain || !is_numeric(argument->type);
    if (!is_same_type || parameter->qualifiers & QUALIFIER_PRECISE)
        return false;
    if (argument->kind == PLACE_STAGE || argument->kind == PLACE_RESOURCES || argument->is_payload)
        return is_output(parameter) || argument->is_read_only;
    if (parameter->needs_reference && is_output(parameter) && !argument->is_read_only)
        return true;
    // A copy of an array that threads share would undo the others' writes.
    bool is_exclusive =
        is_private_variable(argument) || (is_shared_memory(argument) && argument->type->kind == TYPE_ARRAY);
    return is_exclusive && !is_aliased(frame, arguments, which);
}

Place converted_place(Emitter *e, Place place, const Type *type) {
    if (!is_numeric(type))
        return place;
    return value_place(type, convert_number(e, load_place(e, place), place.type, type));
}

// Gives whether the parameter must be copied back.
static bool bind_parameter_to(Emitter *e, Frame *frame, const Place *arguments, uint32_t which) {
    const Variable *parameter = frame->function->parameters.items[which];
    Place argument = arguments[which], *bound = &frame->variables[which];
    // Debug information can place a parameter in its argument's memory, but not in some of its components.
    bool refers = may_refer(frame, arguments, which) &&
                  !(e->declares_variables && argument.whole && is_private_variable(&argument) &&
                    !parameter->needs_reference);
    if (parameter->qualifiers & QUALIFIER_GROUPSHARED || (is_output(parameter) && refers)) {
        *bound = argument;
        return false;
    }
    if (!is_output(parameter)) {
        *bound = initialize_variable(e, parameter, argument, refers);
    } else {
        *bound = allocate_variable(e, parameter, is_numeric(argument.type) ? parameter->type : argument.type);
        if (parameter->qualifiers & QUALIFIER_IN || contains_objects(argument.type))
            copy_place(e, *bound, converted_place(e, argument, parameter->type));
    }
    if (bound->owner == e->frame &&
        (argument.kind != PLACE_MEMORY || argument.is_temporary || bound->variable != argument.variable))
        bound->owner = frame;
    return is_output(parameter) && !argument.is_read_only;
}

static Place emit_argument(Emitter *e, const Expr *argument, const Variable *parameter) {
    Place place = emit_place(e, argument);
    bool keeps_place = parameter->qualifiers & (QUALIFIER_OUT | QUALIFIER_GROUPSHARED) ||
                       (parameter->needs_reference && place.kind == PLACE_STAGE) ||
                       find_attribute(parameter->attributes, ATTRIBUTE_VK_EXT_REFERENCE);
    return keeps_place || !is_single_value(place.type) ? place : snapshot(e, place);
}

static Place emit_object(Emitter *e, const Expr *call) {
    Place object = emit_place(e, call->left);
    if (call->function->changes_object && object.is_read_only) {
        Place copy = new_place(e, object.type, "");
        copy_place(e, copy, object);
        object = copy;
    }
    if (object.is_temporary)
        object.owner = e->frame;
    object.is_temporary = false;
    return object;
}

static Place *emit_arguments(Emitter *e, const Expr *call) {
    const VariableVec *parameters = &call->function->parameters;
    Place *arguments = arena_array(e->arena, Place, parameters->count);
    for (uint32_t i = 0; i < parameters->count; i++)
        arguments[i] = emit_argument(e, call->arguments.items[i], parameters->items[i]);
    move_to_token(e, call->at);
    return arguments;
}

Place emit_inlined_call(Emitter *e, const Expr *call) {
    if (find_attribute(call->function->attributes, ATTRIBUTE_VK_EXT_TYPE_DEF))
        return define_spirv_type(e, call);
    if (is_spirv_instruction(call->function))
        return emit_spirv_instruction(e, call, emit_arguments(e, call));
    if (!call->function->body && !call->left && !(call->function->qualifiers & QUALIFIER_STATIC) &&
        may_be_linked(e))
        return emit_imported_call(e, call->function, emit_arguments(e, call));
    if (!can_call(e, call))
        return failed_place(e, call->type);
    const VariableVec *parameters = &call->function->parameters;
    Frame *frame = arena_new(e->arena, Frame);
    *frame = new_frame(e, call->function);
    bool *is_copied_back = arena_array(e->arena, bool, parameters->count);
    if (call->left)
        frame->object = emit_object(e, call);
    const Place *arguments = emit_arguments(e, call);
    for (uint32_t i = 0; i < parameters->count; i++)
        is_copied_back[i] = bind_parameter_to(e, frame, arguments, i);
    Place result = emit_function(e, frame);
    for (uint32_t i = 0; i < parameters->count; i++)
        if (is_copied_back[i])
            copy_place(e, arguments[i], converted_place(e, frame->variables[i], arguments[i].type));
    return result;
}
