// The types of a node's input, outputs and records, and the ways to reach one record.
#include "frontends/hlsl/check/check.h"

#include <string.h>

enum { RW = OBJECT_WRITABLE };
enum { OUTPUT, EMPTY_OUTPUT, THREAD_RECORDS, GROUP_RECORDS };

static const ObjectInfo node_objects[] = {
    [OUTPUT] = {"NodeOutput", OBJECT_NODE_OUTPUT},
    [EMPTY_OUTPUT] = {"EmptyNodeOutput", OBJECT_NODE_OUTPUT, .flags = OBJECT_EMPTY},
    [THREAD_RECORDS] = {"ThreadNodeOutputRecords", OBJECT_OUTPUT_RECORDS,
                        .flags = RW | OBJECT_OF_THREAD | OBJECT_ARRAYED},
    [GROUP_RECORDS] = {"GroupNodeOutputRecords", OBJECT_OUTPUT_RECORDS,
                       .flags = RW | OBJECT_OF_GROUP | OBJECT_ARRAYED},
    {"NodeOutputArray", OBJECT_NODE_OUTPUT, .flags = OBJECT_ARRAYED},
    {"EmptyNodeOutputArray", OBJECT_NODE_OUTPUT, .flags = OBJECT_EMPTY | OBJECT_ARRAYED},
    {"DispatchNodeInputRecord", OBJECT_NODE_INPUT, .flags = OBJECT_OF_DISPATCH},
    {"RWDispatchNodeInputRecord", OBJECT_NODE_INPUT, .flags = RW | OBJECT_OF_DISPATCH},
    {"GroupNodeInputRecords", OBJECT_NODE_INPUT, .flags = OBJECT_OF_GROUP | OBJECT_ARRAYED},
    {"RWGroupNodeInputRecords", OBJECT_NODE_INPUT, .flags = RW | OBJECT_OF_GROUP | OBJECT_ARRAYED},
    {"EmptyNodeInput", OBJECT_NODE_INPUT, .flags = OBJECT_OF_GROUP | OBJECT_EMPTY},
    {"ThreadNodeInputRecord", OBJECT_NODE_INPUT, .flags = OBJECT_OF_THREAD},
    {"RWThreadNodeInputRecord", OBJECT_NODE_INPUT, .flags = RW | OBJECT_OF_THREAD},
};

Symbol find_node_object(Parser *p, const Name *name) {
    for (const ObjectInfo *object = node_objects; object < node_objects + COUNT_OF(node_objects); object++) {
        if (object->name[0] != name->text[0] || strcmp(object->name, name->text) != 0)
            continue;
        if (object->flags & OBJECT_EMPTY)
            return (Symbol){SYMBOL_TYPE, .type = object_type(p->types, object, NULL, 0)};
        Template *template = arena_new(p->arena, Template);
        *template = (Template){.kind = TEMPLATE_OBJECT, .name = name, .object = object};
        return (Symbol){SYMBOL_TEMPLATE, .template = template};
    }
    return unknown_symbol;
}

bool holds_tickets(const Type *type) {
    type = innermost_element(type);
    for (uint32_t i = 0;
         type->kind == TYPE_STRUCT && contains_objects(type) && i < type->record->fields.count; i++)
        if (holds_tickets(type->record->fields.items[i]->type))
            return true;
    return is_ticket(type);
}

const Type *instantiate_node_object(Parser *p, const Token *at, const ObjectInfo *object,
                                    TemplateArguments arguments) {
    const Type *record = arguments.count == 1 ? arguments.items[0].type : NULL;
    if (record && record->kind == TYPE_STRUCT && !require_complete(p, at, record))
        return &error_type;
    const char *expected = !record || record->kind != TYPE_STRUCT ? "a struct"
                           : contains_objects(record)             ? "a struct that holds no objects"
                           : contains_long_vectors(record)
                               ? "a struct whose vectors have at most 4 components"
                           : !leaf_count(record) ? "a struct that is not empty"
                                                 : NULL;
    if (!expected)
        return object_type(p->types, object, record, 0);
    error_at(p, at, "the template argument of '%s' must be %s", object->name, expected);
    return &error_type;
}

const Type *output_records_type(Parser *p, const Type *output, bool is_of_thread) {
    return object_type(p->types, &node_objects[is_of_thread ? THREAD_RECORDS : GROUP_RECORDS],
                       output->element, 0);
}

const Type *single_output_type(Parser *p, const Type *outputs) {
    return object_type(p->types, &node_objects[outputs->element ? OUTPUT : EMPTY_OUTPUT], outputs->element,
                       0);
}

static Expr *record_expr(Parser *p, const Token *at, Expr *records, Expr *index) {
    index = convert(p, index, hlsl_scalar(p->types, BASE_UINT));
    return is_unknown(index->type) ? index
                                   : new_expr(p, EXPR_ELEMENT, at, records->type->element, records, index);
}

Expr *record_call_expr(Parser *p, const CallSite *site) {
    const Type *type = site->object->type;
    if (!is_node_records(type) || !type->element || strcmp(site->name->text, "Get") != 0 ||
        site->arguments.count > !!(type->object->flags & OBJECT_ARRAYED))
        return NULL;
    return record_expr(p, site->at, site->object,
                       site->arguments.count ? site->arguments.items[0]
                                             : integer_expr(p, site->at, BASE_UINT, 0));
}

Expr *index_node_object(Parser *p, const Token *at, Expr *object, Expr *index) {
    if (!(object->type->object->flags & OBJECT_ARRAYED))
        return NULL;
    if (is_node_records(object->type))
        return record_expr(p, at, object, index);
    CallSite site = {.at = at, .name = operator_name(p, "[]"), .object = object};
    vec_push(p->arena, &site.arguments, index);
    return call_expr(p, &site);
}
