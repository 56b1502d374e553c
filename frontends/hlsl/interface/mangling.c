// Microsoft's C++ names, by which a DXIL library exports its functions.
#include "frontends/hlsl/check/symbols.h"
#include "frontends/hlsl/interface/entries.h"

#include <string.h>

enum { MAX_BACK_REFERENCES = 10, LARGEST_DIGIT = 10 };

// Names and parameter types that were written before are referred to by a digit.
typedef struct Mangler {
    Emitter *e;
    Bytes text;
    StringVec names;
    Vec(const Type *) parameters;
    WordVec parameter_forms;
} Mangler;

static const char *const base_codes[BASE_COUNT] = {
    [BASE_BOOL] = "_N",
    [BASE_MIN16_INT] = "$min16i@",
    [BASE_MIN16_UINT] = "$min16ui@",
    [BASE_INT16] = "F",
    [BASE_UINT16] = "G",
    [BASE_INT] = "H",
    [BASE_UINT] = "I",
    [BASE_INT64] = "_J",
    [BASE_UINT64] = "_K",
    [BASE_PACKED_INT8] = "$i8_4pk@",
    [BASE_PACKED_UINT8] = "$ui8_4pk@",
    [BASE_MIN16_FLOAT] = "$min16f@",
    [BASE_FLOAT16] = "$f16@",
    [BASE_WIDE_HALF] = "$halff@",
    [BASE_FLOAT] = "M",
    [BASE_DOUBLE] = "N",
};

static void put(Mangler *m, const char *text) {
    bytes_append_text(m->e->arena, &m->text, text);
}

static void put_number(Mangler *m, uint64_t number) {
    if (number && number <= LARGEST_DIGIT) {
        bytes_printf(m->e->arena, &m->text, "%u", (unsigned)number - 1);
        return;
    }
    for (int shift = number ? (63 - __builtin_clzll(number)) & ~3 : 0; shift >= 0; shift -= 4)
        bytes_printf(m->e->arena, &m->text, "%c", (char)('A' + (number >> shift & 0xf)));
    put(m, "@");
}

static void put_name(Mangler *m, const char *name) {
    vec_each(known, &m->names) {
        if (strcmp(*known, name) == 0) {
            put_number(m, known - m->names.items + 1);
            return;
        }
    }
    if (m->names.count < MAX_BACK_REFERENCES)
        vec_push(m->e->arena, &m->names, name);
    put(m, name);
    put(m, "@");
}

static void put_scopes(Mangler *m, const Scope *scope) {
    StringVec path = scope ? scope_path(m->e->arena, scope) : (StringVec){0};
    while (path.count)
        put_name(m, vec_pop(&path));
    put(m, "@");
}

static void put_type(Mangler *m, const Type *type);

static void put_instance(Mangler *m, const char *name, const TemplateArgument *arguments, uint32_t count) {
    Mangler inner = {m->e};
    put(&inner, "?$");
    put_name(&inner, name);
    for (uint32_t i = 0; i < count; i++) {
        if (arguments[i].type) {
            put_type(&inner, arguments[i].type);
        } else {
            put(&inner, arguments[i].value < 0 ? "$0?" : "$0");
            put_number(&inner,
                       arguments[i].value < 0 ? -(uint64_t)arguments[i].value : (uint64_t)arguments[i].value);
        }
    }
    put_name(m, inner.text.items);
}

static void put_record(Mangler *m, const Type *type) {
    const Record *record = type->record;
    const char *name = record->name ? record->name->text : "<unnamed-tag>";
    put(m, type->kind == TYPE_ENUM ? "W4" : record->is_class ? "V" : "U");
    if (record->template)
        put_instance(m, name, record->arguments.items, record->arguments.count);
    else
        put_name(m, name);
    put_scopes(m, record->scope->parent);
}

static void put_array(Mangler *m, const Type *type, bool is_output) {
    uint32_t dimensions = 0;
    for (const Type *each = type; each->kind == TYPE_ARRAY; each = each->element)
        dimensions++;
    put(m, "Y");
    put_number(m, dimensions);
    for (; type->kind == TYPE_ARRAY; type = type->element)
        put_number(m, type->length);
    put(m, is_output ? "$$CA" : "");
    put_type(m, type);
}

static void put_type(Mangler *m, const Type *type) {
    TemplateArgument arguments[] = {{type->element},
                                    {.value = type->kind == TYPE_MATRIX ? type->rows : type->columns},
                                    {.value = type->columns}};
    if (type->record) {
        put_record(m, type);
    } else if (type->kind == TYPE_ARRAY) {
        put_array(m, type, false);
    } else if (type->kind == TYPE_VECTOR || type->kind == TYPE_MATRIX) {
        arguments[0].type = hlsl_scalar(m->e->types, type->base);
        put(m, "V");
        put_instance(m, type->kind == TYPE_VECTOR ? "vector" : "matrix", arguments,
                     type->kind == TYPE_VECTOR ? 2 : 3);
        put(m, "@");
    } else if (type->kind == TYPE_OBJECT) {
        bool is_struct = !type->element || is_object(type, OBJECT_CONSTANT_BUFFER) ||
                         is_object(type, OBJECT_TEXTURE_BUFFER);
        arguments[1].value = type->length;
        put(m, is_struct ? "U" : "V");
        if (type->element)
            put_instance(m, type->object->name, arguments, type->object->flags & OBJECT_MULTISAMPLED ? 2 : 1);
        else
            put_name(m, type->object->name);
        put(m, "@");
    } else {
        put(m, type->kind == TYPE_SCALAR ? base_codes[type->base] : "X");
    }
}

static void put_parameter(Mangler *m, const Variable *parameter) {
    const Type *type = parameter->type->plain;
    bool is_reference = parameter->qualifiers & QUALIFIER_OUT;
    for (uint32_t i = 0; i < m->parameters.count; i++) {
        if (m->parameters.items[i] == type && m->parameter_forms.items[i] == is_reference) {
            put_number(m, i + 1);
            return;
        }
    }
    uint32_t start = m->text.count;
    if (type->kind == TYPE_ARRAY) {
        put_array(m, type, is_reference);
    } else {
        put(m, is_reference && is_numeric(type) ? "AIA" : "");
        put_type(m, type);
    }
    if (m->text.count > start + 1 && m->parameters.count < MAX_BACK_REFERENCES) {
        vec_push(m->e->arena, &m->parameters, type);
        vec_push(m->e->arena, &m->parameter_forms, is_reference);
    }
}

const char *mangled_name(Emitter *e, const Function *function, const char *name) {
    Mangler mangler = {e}, *m = &mangler;
    const Type *result = function->result->type;
    put(m, "\1?");
    put_name(m, name);
    put_scopes(m, function->scope);
    put(m, result->kind == TYPE_SCALAR || result == &hlsl_void ? "YA"
           : result->kind == TYPE_ARRAY                        ? "YA$$B"
                                                               : "YA?A");
    put_type(m, result);
    vec_each(parameter, &function->parameters)
        put_parameter(m, *parameter);
    put(m, function->parameters.count ? "@Z" : "XZ");
    return m->text.items;
}
