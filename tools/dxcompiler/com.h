// COM objects in C, laid out as dxc's headers declare them.
#pragma once

#include "support/escape.h"
#include "support/vec.h"

#define CONST_VTABLE
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#define NOGDI
#include <objbase.h>
#define ALLOCATE_FOR_CLIENT CoTaskMemAlloc
#else
#define ALLOCATE_FOR_CLIENT malloc
#include <wsl/winadapter.h>
#endif
// It needs the types of the header above.
#include <directx/d3d12shader.h>
#undef interface
#undef RegisterClass
#undef SEVERITY_ERROR

#include <stdatomic.h>

typedef void (*Method)(void);

#define METHOD(function) (Method)(function)
#define UNKNOWN_METHODS METHOD(query_interface), METHOD(add_reference), METHOD(release)
// Opens each method that allocates.
#define FAIL_WITHOUT_MEMORY \
    ON_ESCAPE(way_out) \
    return E_OUTOFMEMORY
// Calls the method in `slot` of anyone's object.
#define CALL(Result, object, slot, Parameters, ...) \
    ((Result(*) Parameters)(*(const Method *const *)(object))[slot])(object, ##__VA_ARGS__)

enum { SLOT_QUERY, SLOT_ADD_REFERENCE, SLOT_RELEASE, FIRST_OWN_SLOT, MOST_FACETS = 4 };

// An interface and those that it extends, which share one table.
typedef struct FacetClass {
    const Method *methods;
    const char *ids; // in lower case, separated by spaces
} FacetClass;

// What a client's pointer points at.
typedef struct Facet {
    const Method *methods;
    struct Object *object;
} Facet;

// The first member of each object. It lives in its own arena.
typedef struct Object {
    Facet facets[MOST_FACETS];
    const FacetClass *classes;
    atomic_uint references;
    Arena arena;
    void (*finish)(struct Object *object); // or NULL
} Object;

// `classes` ends with one that has no methods. The result has one reference.
void *new_object(size_t size, const FacetClass *classes);

HRESULT query_interface(Facet *self, const GUID *id, void **result);
ULONG add_reference(Facet *self);
ULONG release(Facet *self);
HRESULT not_implemented(void);

// Gives the caller's reference to the client, as the interface that it asks for.
HRESULT hand_over(void *object, const GUID *id, void **result);
HRESULT status_of_escape(EscapeReason reason);
void release_foreign(void *object);
bool is_among(const GUID *id, const char *ids);
