// The buffers and bindings of a shader, or of one function of a library, with the methods that both have.
#pragma once

#include "formats/dxil/container.h"
#include "targets/dxil/container/signature.h"
#include "tools/dxcompiler/reflected_buffers.h"

typedef struct ReflectedResources {
    Object object;
    Vec(ReflectedBuffer *) buffers;
    Vec(D3D12_SHADER_INPUT_BIND_DESC) bindings;
} ReflectedResources;

#define GIVE_ITEM(vec, index, to) \
    ((to) && (index) < (vec).count ? (*(to) = (vec).items[index], S_OK) : E_INVALIDARG)

const ReflectedBuffer *buffer_at(const ReflectedResources *self, uint32_t index);
const ReflectedBuffer *buffer_named(const ReflectedResources *self, const char *name);
HRESULT binding_at(const ReflectedResources *self, uint32_t index, D3D12_SHADER_INPUT_BIND_DESC *binding);
HRESULT binding_named(const ReflectedResources *self, const char *name,
                      D3D12_SHADER_INPUT_BIND_DESC *binding);
const void *variable_named(const ReflectedResources *self, const char *name);
void add_resources(ReflectedResources *reflection, const DxilReader *reader);

// reflection.c
Signatures recorded_signatures(const DxilReader *reader);

// library_reflection.c: NULL if the RDAT part is damaged.
Object *new_library_reflection(const DxilReader *reader, const ContainerPart *runtime_data);
