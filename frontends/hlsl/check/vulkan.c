// The templates of the vk namespace, which spell SPIR-V's types and pointers to device memory, and the
// attributes of inline SPIR-V that change what a declaration is.
#include "frontends/hlsl/check/check.h"

#include <spirv/unified1/spirv.h>
#include <string.h>

static const struct {
    const char *name, *arguments;
} TEMPLATES[VULKAN_TEMPLATE_COUNT] = {
    [VULKAN_SPIRV_TYPE] = {"SpirvType", "an opcode, a size, an alignment that is a power of two, and then "
                                        "types, vk::integral_constant or vk::Literal"},
    [VULKAN_SPIRV_OPAQUE_TYPE] = {"SpirvOpaqueType",
                                  "an opcode, and then types, vk::integral_constant or vk::Literal"},
    [VULKAN_EXT_TYPE] = {"ext_type", "the number of a vk::ext_type_def"},
    [VULKAN_INTEGRAL_CONSTANT] = {"integral_constant", "an integer type and a value"},
    [VULKAN_LITERAL] = {"Literal", "a vk::integral_constant"},
    [VULKAN_RESULT_ID] = {"ext_result_id", "a type"},
    [VULKAN_BUFFER_POINTER] = {"BufferPointer",
                               "a type that holds no objects, and an alignment that is a power of two"},
};

Symbol find_vulkan_template(Parser *p, const Name *name) {
    for (uint32_t which = 0; which < VULKAN_TEMPLATE_COUNT; which++) {
        if (strcmp(TEMPLATES[which].name, name->text) != 0)
            continue;
        Template *template = arena_new(p->arena, Template);
        *template = (Template){TEMPLATE_VULKAN, name, .position = which};
        return (Symbol){SYMBOL_TEMPLATE, .template = template};
    }
    return unknown_symbol;
}

static bool is_number(TemplateArgument argument, int64_t least, int64_t most) {
    return !argument.type && argument.value >= least && argument.value <= most;
}

static bool is_alignment(TemplateArgument argument) {
    return is_number(argument, 1, INT32_MAX) && !(argument.value & (argument.value - 1));
}

static bool is_spirv_operand(Parser *p, const Type *type) {
    if (!type)
        return false;
    complete_type(p, type);
    const Type *element = innermost_element(type);
    return type == &hlsl_void || is_object(type, OBJECT_TEXTURE) || is_object(type, OBJECT_TYPED_BUFFER) ||
           is_object(type, OBJECT_SAMPLER) || is_object(type, OBJECT_ACCELERATION_STRUCTURE) ||
           (!contains_objects(type) && (element->kind != TYPE_STRUCT || element->record->is_complete));
}

static bool spell_a_type(Parser *p, const TemplateArguments *arguments, uint32_t first_operand) {
    for (uint32_t i = first_operand; i < arguments->count; i++)
        if (!is_spirv_operand(p, arguments->items[i].type))
            return false;
    return arguments->count >= first_operand && is_number(arguments->items[SPIRV_TYPE_OPCODE], 1, UINT16_MAX);
}

static bool arguments_fit(Parser *p, VulkanTemplate which, const TemplateArguments *arguments) {
    const TemplateArgument *items = arguments->items;
    const Type *first = arguments->count ? items[0].type : NULL;
    switch (which) {
    case VULKAN_SPIRV_TYPE:
        return spell_a_type(p, arguments, SPIRV_TYPE_OPERANDS) &&
               is_number(items[SPIRV_TYPE_SIZE], 0, INT32_MAX) && is_alignment(items[SPIRV_TYPE_ALIGNMENT]);
    case VULKAN_SPIRV_OPAQUE_TYPE: return spell_a_type(p, arguments, SPIRV_OPAQUE_TYPE_OPERANDS);
    case VULKAN_EXT_TYPE: return arguments->count == 1 && is_number(items[0], 0, UINT32_MAX);
    case VULKAN_INTEGRAL_CONSTANT:
        return arguments->count == 2 && first && (first->kind == TYPE_SCALAR || first->kind == TYPE_ENUM) &&
               !has_float_base(first) && !items[INTEGRAL_CONSTANT_VALUE].type;
    case VULKAN_LITERAL:
        return arguments->count == 1 && first && first->record &&
               is_vulkan_template(first->record->template, VULKAN_INTEGRAL_CONSTANT);
    case VULKAN_RESULT_ID: return arguments->count == 1 && first && first->kind != TYPE_TEMPLATE;
    default:
        return arguments->count == 2 && first && first != &hlsl_void && !contains_objects(first) &&
               (is_number(items[BUFFER_POINTER_ALIGNMENT], 0, 0) ||
                is_alignment(items[BUFFER_POINTER_ALIGNMENT]));
    }
}

static const Type *new_instance(Parser *p, const Token *at, Template *template, TemplateArguments arguments) {
    if (template->position <= VULKAN_EXT_TYPE)
        return new_spirv_type(p->types, template, arguments);
    Record *record = new_record(p, template->name, at, p->vulkan_scope);
    record->template = template;
    record->arguments = arguments;
    if (template->position == VULKAN_BUFFER_POINTER) {
        Specifiers specifiers = {.at = at, .type = hlsl_scalar(p->types, BASE_UINT64)};
        Variable *address = new_variable(p, &specifiers, NULL, STORAGE_FIELD);
        address->name = intern_name(p->unit->lexer, "address");
        address->scope = record->scope;
        add_field(p, record, address);
    } else if (template->position == VULKAN_INTEGRAL_CONSTANT) {
        const Type *type = arguments.items[INTEGRAL_CONSTANT_TYPE].type;
        Constant value = {.bits = (uint64_t)arguments.items[INTEGRAL_CONSTANT_VALUE].value};
        declare(p, record->scope,
                (Symbol){SYMBOL_CONSTANT, .name = intern_name(p->unit->lexer, "value"),
                         .constant =
                             constant_expr(p, at, type, convert_constant(value, BASE_INT64, type->base))});
    }
    finish_record(record);
    return record->type;
}

const Type *instantiate_vulkan(Parser *p, const Token *at, Template *template, TemplateArguments given) {
    TemplateArguments arguments = {0};
    vec_each(argument, &given) {
        // A pointer's target keeps its orientation, which decides where its components lie.
        bool keeps_modifiers = !argument->type || template->position == VULKAN_BUFFER_POINTER;
        vec_push(p->arena, &arguments,
                 {keeps_modifiers ? argument->type : argument->type->plain, argument->value});
    }
    if (template->position == VULKAN_BUFFER_POINTER && arguments.count == 1) // 0 stands for the target's own
        vec_push(p->arena, &arguments, {0});
    if (!arguments_fit(p, template->position, &arguments)) {
        error_at(p, at, "'vk::%s' takes %s", template->name->text, TEMPLATES[template->position].arguments);
        return &error_type;
    }
    if (template->position == VULKAN_RESULT_ID) // every value is an id
        return arguments.items[0].type;
    size_t size = arguments.count * sizeof *arguments.items;
    const Type *type = keymap_get(&template->instances, arguments.items, size);
    if (!type)
        keymap_put(p->arena, &template->instances, arguments.items, size,
                   type = new_instance(p, at, template, arguments));
    return type;
}

// Attributes

// `list`, with the capabilities and extensions that `source` names.
const Attribute *with_requirements_of(Parser *p, const Attribute *source, const Attribute *list) {
    for (; source; source = source->next) {
        if (source->kind != ATTRIBUTE_VK_EXT_CAPABILITY && source->kind != ATTRIBUTE_VK_EXT_EXTENSION)
            continue;
        Attribute *copy = arena_copy(p->arena, source, sizeof *source);
        copy->next = list;
        list = copy;
    }
    return list;
}

// SPIR-V's own types need them wherever they go, as into a template's argument.
void keep_typedef_attributes(Parser *p, Symbol *alias, const Attribute *attributes) {
    Map *by_type = &p->unit->typedef_attributes;
    if (alias->type->kind == TYPE_SPIRV && attributes)
        map_put(p->arena, by_type, alias->type,
                with_requirements_of(p, attributes, map_get(by_type, alias->type)));
    else
        alias->attributes = attributes;
}

void apply_spirv_attributes(Parser *p, Variable *variable) {
    const Attribute *storage = find_attribute(variable->attributes, ATTRIBUTE_VK_EXT_STORAGE_CLASS);
    if (storage &&
        (variable->storage == STORAGE_FIELD || variable->storage == STORAGE_PARAMETER ||
         contains_objects(variable->type) || (variable->storage == STORAGE_UNIFORM && p->at.block)))
        error_at(p, storage->at,
                 "vk::ext_storage_class is not for parameters, members, resources or what a cbuffer holds");
    uint32_t class = attribute_number(storage, ATTRIBUTE_VK_EXT_STORAGE_CLASS, 0, SpvStorageClassUniform);
    if (variable->storage == STORAGE_UNIFORM && class != SpvStorageClassUniformConstant &&
        class != SpvStorageClassUniform && class != SpvStorageClassStorageBuffer)
        variable->storage = STORAGE_STATIC; // the host does not bind it
    if (variable->storage == STORAGE_LOCAL || variable->storage == STORAGE_STATIC) // so that it has memory
        variable->is_modified |= storage || has_spirv_decorations(variable->attributes);
}

Expr *pass_by_reference(Parser *p, Expr *argument, const Variable *parameter) {
    argument = convert(p, argument, parameter->type);
    ExprKind root = root_of(argument)->kind;
    if (root != EXPR_VARIABLE && root != EXPR_THIS && root != EXPR_ELEMENT && root != EXPR_CONTENT &&
        root != EXPR_POINTEE && !is_unknown(argument->type))
        return reject(p, argument->at, "a vk::ext_reference takes a variable, or a part of one, of type '%s'",
                      spell(p, parameter->type));
    note_modification(p, argument);
    note_reference(argument);
    return argument;
}

// Pointers

Expr *buffer_pointer_from(Parser *p, Expr *address, const Type *type) {
    if (components_of(address->type) != 1 || has_float_base(address->type))
        return reject(p, address->at, "an address is an integer, not '%s'", spell(p, address->type));
    return new_expr(p, EXPR_SPLAT, address->at, type,
                    convert_quietly(p, address, hlsl_scalar(p->types, BASE_UINT64)), NULL);
}

static Expr *pointee_expr(Parser *p, const CallSite *site) {
    const Type *target = site->object->type->record->arguments.items[BUFFER_POINTER_TARGET].type;
    if (strcmp(site->name->text, "Get") != 0 || site->arguments.count)
        return reject(p, site->at, "the only method of a vk::BufferPointer is Get()");
    if (!require_complete(p, site->at, target))
        return error_expr(p, site->at);
    if (contains_objects(target))
        return reject(p, site->at, "the target of a vk::BufferPointer cannot hold objects");
    return new_expr(p, EXPR_POINTEE, site->at, target, site->object, NULL);
}

static Expr *pointer_cast(Parser *p, const CallSite *site, bool is_static) {
    Expr *pointer = site->arguments.count == 1 ? site->arguments.items[0] : NULL;
    if (!pointer || !is_buffer_pointer(pointer->type))
        return reject(p, site->at, "'vk::%s' takes one vk::BufferPointer", site->name->text);
    const Record *given = pointer->type->record;
    const Type *type = instantiate_vulkan(p, site->at, given->template, site->template_arguments);
    if (is_unknown(type))
        return error_expr(p, site->at);
    const TemplateArgument *from = given->arguments.items, *to = type->record->arguments.items;
    const Type *derived = from[BUFFER_POINTER_TARGET].type, *base = to[BUFFER_POINTER_TARGET].type;
    complete_type(p, derived);
    if (is_static && derived->plain != base->plain && !derives_from(derived, base))
        return reject(p, site->at, "'%s' is not a base of '%s'; vk::reinterpret_pointer_cast takes any type",
                      spell(p, base), spell(p, derived));
    if (from[BUFFER_POINTER_ALIGNMENT].value &&
        to[BUFFER_POINTER_ALIGNMENT].value > from[BUFFER_POINTER_ALIGNMENT].value)
        return reject(p, site->at, "a cast cannot raise a pointer's alignment");
    return buffer_pointer_from(p, field_expr(p, site->at, pointer, given->fields.items[0]), type);
}

Expr *buffer_pointer_call(Parser *p, const CallSite *site) {
    if (site->object)
        return is_buffer_pointer(site->object->type) ? pointee_expr(p, site) : NULL;
    if (!site->symbol || site->symbol->kind != SYMBOL_INTRINSIC || !strstr(site->name->text, "_pointer_cast"))
        return NULL;
    return pointer_cast(p, site, strcmp(site->name->text, "static_pointer_cast") == 0);
}
