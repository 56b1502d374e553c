// The interface's resources, from the source's globals, and the places that they give.
#pragma once

#include "frontends/hlsl/emit/emitter.h"

// Records every resource, constant buffer, specialization constant and subobject, used or not.
void declare_resources(Emitter *e);
void check_pack_offsets(Emitter *e);
Resource *add_object_resource(Emitter *e, const Type *type, const char *name, const Token *at);

// Both emit at the builder. A struct that mixes numbers and objects is assembled in private memory.
Place uniform_place(Emitter *e, const Variable *variable);
Place assemble_uniform(Emitter *e, const Variable *variable);

LLVMValueRef heap_handle(Emitter *e, const Expr *element);
LLVMValueRef passed_handle(Emitter *e, const Type *type, LLVMValueRef handle); // from a linked function

// Each gives a resource's index. An entry point sends one payload of each type.
uint32_t add_payload(Emitter *e, ResourceKind kind, const Type *type, const char *name);
uint32_t sent_payload(Emitter *e, ResourceKind kind, const Type *type);
Place payload_place(Emitter *e, uint32_t resource, const Type *type);

// Records [[vk::ext_capability]] and [[vk::ext_extension]] of something that the shader uses.

// The handle that says what type the records of a node's input, output or output records have.
LLVMValueRef record_type_handle(Emitter *e, const Type *object);
Place record_place(Emitter *e, const Type *records, LLVMValueRef ticket, LLVMValueRef index);

// For a struct with [raypayload], where its qualifiers count (payload_access.c).
void check_payload_access(Emitter *e, const Record *record);
